from pathlib import Path

import numpy as np
import pytest

from cospex.errors import InputError
from cospex.readers.abundance import read_abundance
from cospex.readers.sample_files import find_files, sample_names


def salmon(path, **tpm):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = "".join(f"{name}\t900\t750\t{value}\t5\n" for name, value in tpm.items())
    path.write_text(f"Name\tLength\tEffectiveLength\tTPM\tNumReads\n{rows}")
    return path


def test_samples_are_aligned_by_id_and_unlisted_is_zero(tmp_path):
    salmon(tmp_path / "a/quant.sf", **{"ENST1.1": 10, "ENST2.1": 20, "ENST3.1": 1})
    salmon(tmp_path / "b/quant.sf", **{"ENST2.4": 40, "ENST1.1": "nan"})
    values = read_abundance(find_files(tmp_path, "transcripts")).values
    np.testing.assert_array_equal(values[["a", "b"]], [[10, np.nan], [20, 40], [1, 0]])


def test_a_file_cut_short_is_refused(tmp_path):
    for sample in "abc":
        salmon(tmp_path / sample / "quant.sf", t1=10, t2=200, t3=100)
    salmon(tmp_path / "d/quant.sf", t1=10)
    with pytest.raises(InputError, match="d/quant.sf lacks most"):
        read_abundance(find_files(tmp_path, "transcripts"))


def test_globs_and_folders_agree(tmp_path):
    root = tmp_path / "run [2]"
    files = [salmon(root / sample / "quant.sf", t1=1) for sample in "ab"]
    for place in (root, root / "*", root / "*/quant.sf", root / "**/*.sf"):
        assert find_files(place, "transcripts") == files


def test_format_chooses_between_tools(tmp_path):
    file = salmon(tmp_path / "a/quant.sf", t1=1)
    (tmp_path / "a/abundance.tsv").touch()
    with pytest.raises(InputError, match="salmon and kallisto"):
        find_files(tmp_path, "transcripts")
    assert find_files(tmp_path, "transcripts", "salmon") == [file]


def test_format_overrides_the_header(tmp_path):
    (tmp_path / "s.tsv").write_text("Name\tTPM\tscore\nt1\t5\t7\n")
    assert read_abundance([tmp_path / "s.tsv"]).values.shape == (1, 2)
    assert read_abundance([tmp_path / "s.tsv"], "salmon").values.to_dict() == {"s": {"t1": 5}}
    with pytest.raises(InputError, match="lacks the columns `target_id`"):
        read_abundance([tmp_path / "s.tsv"], "kallisto")


def test_a_link_to_another_sample_is_refused(tmp_path):
    salmon(tmp_path / "a/quant.sf", t1=1)
    (tmp_path / "b").symlink_to(tmp_path / "a")
    with pytest.raises(InputError, match="are one file"):
        find_files(tmp_path, "transcripts")


def cufflinks(path, *rows):
    header = "tracking_id\tFPKM\tFPKM_conf_lo\tFPKM_status\n"
    path.write_text(header + "".join(f"{name}\t{v}\t0\t{status}\n" for name, v, status in rows))
    return path


def test_cufflinks_loci_are_added_and_failures_missing(tmp_path):
    path = cufflinks(tmp_path / "s.txt", ("g1", 1, "OK"), ("g2", 0, "FAIL"), ("g1", 2, "OK"))
    np.testing.assert_array_equal(read_abundance([path]).values["s"], [3, np.nan])


def test_ids_of_separate_assemblies_never_meet(tmp_path):
    files = [cufflinks(tmp_path / f"{s}.txt", ("CUFF.1.1", 1, "OK")) for s in "ab"]
    with pytest.raises(InputError, match="for that sample alone"):
        read_abundance(files)


@pytest.mark.parametrize(
    "pattern",
    [
        "run/{}/quant.sf.gz",
        "run/{}/salmon/quant.sf",
        "run/{}.isoforms.results",
        "run/{}.ballgown/t_data.ctab",
        "bam/{}.Aligned.sortedByCoord.out.bam",
        "{}/accepted_hits.bam",
    ],
)
def test_sample_names(pattern):
    names = ["liver.1", "liver.2"]
    assert sample_names([Path(pattern.format(name)) for name in names]) == names
