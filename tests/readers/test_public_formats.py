"""Every value of each tool's real output, against a plain reading of the same file."""

import re

import numpy as np
import pandas as pd
import pytest
from readers.public import FORMATS, needs_public

from cospex.errors import InputError
from cospex.readers.abundance import read_abundance
from cospex.readers.annotation import read_annotation
from cospex.readers.inclusion import read_inclusion
from cospex.readers.sample_files import find_files, sample_names

pytestmark = needs_public


def plain(name, **options):
    return pd.read_csv(FORMATS / name, sep="\t", **options)


@pytest.mark.parametrize(
    "name, format, ids, columns, skip",
    [
        ("salmon/ERR188021/quant.sf", "salmon", "Name", "^TPM", 0),
        ("salmon/ERR188088/quant.sf", "salmon", "Name", "^TPM", 0),
        ("kallisto/ERR188021/abundance.tsv", "kallisto", "target_id", "^tpm", 0),
        ("kallisto/ERR188088/abundance.tsv", "kallisto", "target_id", "^tpm", 0),
        ("rsem/ERR188021.isoforms.results", "rsem", "transcript_id", "^TPM", 0),
        ("rsem/ERR188088.isoforms.results", "rsem", "transcript_id", "^TPM", 0),
        ("rsem/ERR188021.genes.results", "rsem", "gene_id", "^TPM", 0),
        ("stringtie/HBRRep1.t_data.ctab", "stringtie", "t_name", "^FPKM", 0),
        ("stringtie/HBRRep1.gene.abundance.txt", "stringtie", "Gene ID", "^TPM", 0),
        (
            "cufflinks/cufflinks.single_sample.fpkm_tracking",
            "cufflinks",
            "tracking_id",
            "^FPKM$",
            0,
        ),
        ("cufflinks/cuffnorm.isoforms.fpkm_table", "cuffnorm", "tracking_id", "^q", 0),
        ("nfcore_rnaseq/salmon.merged.transcript_tpm.tsv", "matrix", "tx", "Rep", 0),
        ("nfcore_rnaseq/salmon.merged.gene_tpm.tsv", "matrix", "gene_id", "Rep", 0),
        ("nfcore_rnaseq/salmon.merged.gene_counts.tsv", "matrix", "gene_id", "Rep", 0),
        ("featurecounts/counts.txt", "featurecounts", "Geneid", "bam$", 1),
        ("gct/rnaseqc.chr1.gene_tpm.gct", "gct", "Name", "^TPM", 2),
        ("vast_tools/cRPKM.mouse.tab", "matrix", "ID", "^SRR", 0),
    ],
)
def test_abundances(name, format, ids, columns, skip):
    expected = plain(name, skiprows=skip, index_col=ids).filter(regex=columns)
    found = read_abundance([FORMATS / name])
    assert found.format == format
    assert found.values.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(found.values, expected, rtol=1e-12)


def test_stringtie_gtf():
    path = FORMATS / "stringtie/RAP1_IAA_30M_REP1.transcripts.gtf"
    expected = re.findall(r'transcript_id "(.+?)";.* TPM "(.+?)"', path.read_text())
    found = read_abundance([path]).values["RAP1_IAA_30M_REP1"]
    assert len(found) > 100
    assert found.to_dict() == {name: float(tpm) for name, tpm in expected}


@pytest.mark.parametrize("tool", ["salmon", "kallisto", "rsem"])
def test_a_folder_gives_its_samples_and_shows_that_they_are_cut_short(tool):
    files = find_files(FORMATS / tool, "transcripts")
    assert sample_names(files) == ["ERR188021", "ERR188088"]
    with pytest.raises(InputError, match="lacks the last"):
        read_abundance(files)


@pytest.mark.parametrize(
    "name, reason",
    [
        ("cufflinks/cuffdiff.isoforms.fpkm_tracking", "a column a condition"),
        ("cufflinks/cuffnorm.isoforms.attr_table", "no abundances"),
        ("suppa2/chr22_SE_strict.ioe", "no values"),
        ("suppa2/refseq_hg19.events.ioe", "no values"),
    ],
)
def test_files_without_samples_are_refused(name, reason):
    with pytest.raises(InputError, match=reason):
        read_abundance([FORMATS / name])


def test_suppa():
    expected = plain("suppa2/airway_chr22_SE.psi")
    found = read_inclusion([FORMATS / "suppa2/airway_chr22_SE.psi"], 10)
    assert found.values.columns.tolist() == expected.columns.tolist()
    np.testing.assert_allclose(found.values, expected, rtol=1e-12)
    for name, event in found.events.iterrows():
        assert name.startswith(f"{event.gene};SE:22:")
        assert f"-{event.start}:{event.end}-" in name


@pytest.mark.parametrize("name", ["SE.MATS.JC.txt", "SE.MATS.ReadsOnTargetAndJunctionCounts.txt"])
def test_rmats(name):
    table = plain(f"rmats/{name}", dtype=str)

    def lists(first, second):
        cells = table.iloc[:, first] + "," + table.iloc[:, second]
        return cells.str.replace("NA", "nan").str.split(",", expand=True).to_numpy(float)

    found = read_inclusion([FORMATS / "rmats" / name], 10)
    covered = lists(12, 14) + lists(13, 15) >= 10
    np.testing.assert_array_equal(found.values, np.where(covered, lists(20, 21), np.nan))
    assert found.events["start"].tolist() == (table["exonStart_0base"].astype(int) + 1).tolist()
    assert found.events["gene"].tolist() == table["GeneID"].tolist()


@pytest.mark.parametrize(
    "pattern, format, types",
    [
        ("rmats/[AMR]*", "rmats", "A3 A5 MXE RI"),
        ("suppa2/*.psivec", "suppa", "A3 A5 AF AL MXE RI SE"),
        ("spliceseq/*CHOL.txt", "spliceseq", "A3 A5 AF AL MXE RI SE"),
        ("whippet/*", "whippet", "A3 A5 AF AL RI SE other"),
        ("leafcutter/geuvadis*", "leafcutter", "other"),
        ("leafcutter/leafcutter*", "leafcutter", "other"),
    ],
)
def test_types_of_event(pattern, format, types):
    found = read_inclusion(sorted(FORMATS.glob(pattern)), 10)
    assert found.format == format
    assert set(found.events["type"]) == set(types.split())
    assert (found.events["start"] <= found.events["end"]).all()
    assert 0 <= found.values.min(axis=None) < found.values.max(axis=None) <= 1


@pytest.mark.parametrize("kind", ["A3", "A5"])
def test_rmats_sites_are_told_by_their_coordinates(kind):
    table = plain(f"rmats/{kind}SS.MATS.JC.txt")
    events = read_inclusion([FORMATS / f"rmats/{kind}SS.MATS.JC.txt"], 10).events
    extra = (
        table["longExonEnd"] - table["longExonStart_0base"] - table["shortEE"] + table["shortES"]
    )
    assert set(events["type"]) == {kind}
    assert (events["end"] - events["start"] + 1).tolist() == extra.tolist()


def test_a_comparison_of_majiq_is_refused():
    with pytest.raises(InputError, match="means of groups"):
        read_inclusion([FORMATS / "majiq/majiq1.deltapsi.txt"], 10)


def test_vast_tools():
    table = plain("vast_tools/INCLUSION_LEVELS_FULL.mouse.tab")
    found = read_inclusion([FORMATS / "vast_tools/INCLUSION_LEVELS_FULL.mouse.tab"], 10)
    uncovered = table.iloc[:, 7::2].map(lambda cell: cell.split(",")[0] == "N").to_numpy()
    expected = np.where(uncovered, np.nan, table.iloc[:, 6::2] / 100)
    np.testing.assert_allclose(found.values, expected, rtol=1e-12)
    assert (found.events["end"] - found.events["start"] + 1).tolist() == table["LENGTH"].tolist()


@pytest.mark.parametrize("name", ["ensembl_human.gtf", "gencode_human.gtf", "gencode.gff3"])
def test_annotations(name):
    def attribute(key, text):
        match = re.search(rf'\b{key}[ =]"?([^";]+)', text)
        return match[1] if match else ""

    lines = [line.split("\t") for line in (FORMATS / "annotation" / name).read_text().splitlines()]
    expected = [
        (c[0], int(c[3]), int(c[4]), c[6])
        + tuple(attribute(key, c[8]) for key in ("gene_id", "transcript_id", "gene_name"))
        for c in lines
        if c[2:3] == ["exon"]
    ]
    found = read_annotation(FORMATS / "annotation" / name).loc[:, :"symbol"]
    assert list(found.itertuples(index=False, name=None)) == expected
