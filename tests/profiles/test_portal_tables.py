"""Ids and sample names as portals and R write them give the study of the clean tables."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from profiles.indexed import assert_same, index
from tool_files.written import gtf, ready, save, sheet, tables

from cospex.errors import InputError

pytestmark = pytest.mark.usefixtures("folder")


def with_genes(change, **columns):
    return lambda name, data: ready(name, replace(data, genes=change(data.genes))) | columns


def symbols(genes):
    return genes.rename(index=lambda name: f"SYM{int(name[4:])}")


@pytest.mark.parametrize(
    "form", ["SYM{0}|9{0}", "SYM{0} (9{0})", "ENSG{0:05d}.2_SYM{0}", "SYM{0}|ENSG{0:05d}"]
)
def test_joined_ids_meet_the_annotation(form, reference):
    joined = with_genes(lambda genes: genes.rename(index=lambda name: form.format(int(name[4:]))))
    assert_same(index(sheet(joined, ready), annotation=gtf()).study, reference)


def test_joined_ids_meet_hosts_without_an_annotation():
    def firehose(name, data):
        genes = data.genes.rename(index=lambda old: f"G{old[4:]}|9{old[4:]}".replace("G00000", "?"))
        levels = data.inclusion.rename(index=lambda old: old[3:])
        return ready(name, replace(data, genes=genes, inclusion=levels))

    genes = index(sheet(firehose)).genes
    assert (len(genes), *genes.iloc[0][["id", "symbol"]]) == (119, "G00001|900001", "G00001")


def test_transcripts_with_appended_names(reference):
    def appended(name, data):
        return {
            "transcripts": save(data.transcripts.rename(index="{}_SYM-201".format), f"{name}.tsv")
        }

    assert_same(index(sheet(appended), annotation=gtf()).study, reference)


def test_repeated_symbols_are_added_and_nameless_rows_left_out(reference, caplog):
    def repeated(genes):
        named = symbols(genes)
        nameless = named[:2].set_axis(["", "NA"])
        return pd.concat([named[:1] * 0.25, named[1:], named[:1] * 0.75, named[1:2], nameless])

    assert_same(index(sheet(with_genes(repeated), ready), annotation=gtf()).study, reference)
    assert "added up: 2 (SYM0, SYM1)" in caplog.text and "are left out: 2" in caplog.text


def test_of_repeated_logs_the_highest_is_kept():
    def logs(genes):
        named = np.log2(symbols(genes) + 1)
        return pd.concat([named[:1] - 1, named])

    study = index(sheet(with_genes(logs, scale="log")), annotation=gtf()).study
    assert study.datasets[0].expression[0] == pytest.approx(
        np.log2(tables()["simulated_000"].genes.iloc[0] + 1).tolist()
    )


def test_a_repeated_accession_is_refused():
    with pytest.raises(InputError, match="duplicate id `ENSG00000`"):
        index(sheet(with_genes(lambda genes: pd.concat([genes, genes[:1] * 2]))))


def test_barcodes_pair_tumours_and_leave_out_the_rest(reference, caplog):
    def tcga(name, data):
        genes = data.genes.rename(columns="TCGA-AB-{}-01A".format)
        genes["TCGA-ZZ-0000-01A"] = np.random.default_rng(0).permutation(genes.iloc[:, 0])
        levels = data.inclusion.rename(columns="TCGA_AB_{}".format)
        levels.insert(0, "TCGA_AB_s000_Norm", 0.5)
        return ready(name, replace(data, genes=genes, inclusion=levels.iloc[:, ::-1]))

    assert_same(index(sheet(tcga)).study, reference)
    assert "TCGA_AB_s011 = TCGA-AB-s011-01A" in caplog.text
    assert "has them: TCGA-ZZ-0000-01A." in caplog.text
    assert "normal tissue is left out (TCGA_AB_s000_Norm)" in caplog.text


def test_a_samples_sheet_finds_respelled_inclusion(reference):
    def dotted(name, data):
        genes, levels = data.genes.add_prefix("1-"), data.inclusion.add_prefix("X1.")
        return ready(name, replace(data, genes=genes, inclusion=levels))

    chosen = pd.DataFrame({"sample": [f"1-s{n:03d}" for n in range(8)], "dataset": "simulated_000"})
    study = index(sheet(dotted), samples=save(chosen, "samples.tsv", index=False)).study
    np.testing.assert_allclose(study.datasets[0].inclusion, reference.datasets[0].inclusion[:, :8])
