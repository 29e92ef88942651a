import gzip
import math

import numpy as np
import pytest

from cospex.errors import InputError
from cospex.readers.abundance import read_abundance

EXPECTED = [[1.5, 1200.25, 0], [math.nan, 3, 4.125]]
CLEAN = "id\ta\tb\tc\ng1\t1.5\t1200.25\t0\ng2\tNA\t3\t4.125\n"
SPELLINGS = {
    "clean": CLEAN,
    "header one short": CLEAN.removeprefix("id\t"),
    "header starts with a tab": CLEAN.removeprefix("id"),
    "commented header": f"#{CLEAN}",
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and empty rows": "Liver, 2024\t\t\t\n\n" + CLEAN.replace("\ng2", "\n\t\t\t\ng2") + "\n",
    "comments": f'# made by "a tool\n{CLEAN}# end\n',
    "stray spaces": CLEAN.replace("\t", " \t "),
    "trailing tabs": CLEAN.replace("\n", "\t\t\n"),
    "commas": CLEAN.replace("\t", ","),
    "spaces": CLEAN.replace("\t", " "),
    "quoted": '"","a","b","c"\n"g1","1.5","1,200.25",0\n"g2",NA,3,4.125\n',
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "grouped decimal commas": "id;a;b;c\ng1;1,5;1.200,25;0\ng2;;3;4,125\n",
    "nan": CLEAN.replace("NA", "nan"),
    "empty cell": CLEAN.replace("NA", ""),
    "row numbers": ",id,a,b,c\n0,g1,1.5,1200.25,0\n1,g2,,3,4.125\n",
    "ids last": "a,b,c,gene\n1.5,1200.25,0,g1\nNA,3,4.125,g2\n",
    "genes before transcripts": "gene_id,tx,a,b,c\nG,g1,1.5,1200.25,0\nG,g2,NA,3,4.125\n",
    "annotation columns": (
        "id\tgene_name\tLength\ta\tb\tc\tbiotype\n"
        "g1\tX\t900\t1.5\t1200.25\t0\tcoding\ng2\t\t80\tNA\t3\t4.125\tlnc\n"
    ),
    "GCT 1.2": (
        "#1.2\n2\t3\nName\tDescription\ta\tb\tc\ng1\tX\t1.5\t1200.25\t0\ng2\tY\t\t3\t4.125\n"
    ),
    "GCT 1.3": (
        "#1.3\n2\t3\t1\t1\nid\tscore\ta\tb\tc\nage\tna\t30\t40\t50\n"
        "g1\t7\t1.5\t1200.25\t0\ng2\t8\tNaN\t3\t4.125\n"
    ),
    "vast-tools with counts": (
        "ID\tNAME\ta-cRPKM\ta-Counts\tb-cRPKM\tb-Counts\tc-cRPKM\tc-Counts\n"
        "g1\tX\t1.5\t9\t1200.25\t9\t0\t0\ng2\tY\tNA\tNA\t3\t9\t4.125\t9\n"
    ),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_of_one_table(tmp_path, text):
    (tmp_path / "table.txt").write_bytes(text.encode())
    values = read_abundance([tmp_path / "table.txt"]).values
    assert (values.index.tolist(), values.columns.tolist()) == (["g1", "g2"], ["a", "b", "c"])
    np.testing.assert_array_equal(values, EXPECTED)


def test_gzip_whole_and_cut_short(tmp_path):
    path, packed = tmp_path / "table.tsv.gz", gzip.compress(CLEAN.encode())
    path.write_bytes(packed)
    np.testing.assert_array_equal(read_abundance([path]).values, EXPECTED)
    path.write_bytes(packed[:-12])
    with pytest.raises(InputError, match="table.tsv.gz cannot be read"):
        read_abundance([path])


def test_ids_and_samples_stay_text(tmp_path):
    (tmp_path / "t.csv").write_text("id,01,02\nNA,1,2\n007,3,4\n")
    values = read_abundance([tmp_path / "t.csv"]).values
    assert values.to_dict("index") == {"NA": {"01": 1, "02": 2}, "007": {"01": 3, "02": 4}}


@pytest.mark.parametrize(
    "text, message",
    [
        (CLEAN.replace("4.125", "high"), "line 3, column `c`: `high` is not a number"),
        (CLEAN.replace("1200.25", "high"), "line 2, column `b`: `high` is not a number"),
        (CLEAN.replace("4.125", "inf"), "line 3, column `c`: the value is infinite"),
        (CLEAN.replace("g2", "g1"), "lines 2 and 3: duplicate id `g1`"),
        (CLEAN.replace("g2", ""), "line 3: the row has no id"),
        (CLEAN.replace("\tb", "\ta"), "duplicate sample `a`"),
        (CLEAN.replace("\tb", "\t"), "a column has values and no name"),
        (CLEAN.replace("\t4.125", ""), "line 3: 3 cells under 4 columns"),
        (CLEAN.replace("4.125", "4.125\t7"), "line 3: 5 cells under 4 columns"),
        (CLEAN.replace("1.5", "1,5"), "has a decimal comma, but"),
        ("id\ta\tb\ng1\t1,200\t3\n", "decimal comma or a thousands separator"),
        (CLEAN.split("\n", 1)[1], "no header"),
        ("sample\tENSG01\tENSG02\ns1\t1\t2\n", "transposed"),
        ("id\ta\tb\n", "no rows"),
        ("", "empty"),
    ],
)
def test_damage_is_named(tmp_path, text, message):
    (tmp_path / "table.tsv").write_text(text)
    with pytest.raises(InputError, match=f"table.tsv.*{message}"):
        read_abundance([tmp_path / "table.tsv"])


def test_entrez_ids_are_no_sample(tmp_path):
    (tmp_path / "t.csv").write_text("GeneID,symbol,a\n1,A1BG,5\n2,A2M,6\n")
    found = read_abundance([tmp_path / "t.csv"])
    assert found.values.to_dict() == {"a": {"1": 5, "2": 6}}
    assert found.symbols == {"1": "A1BG", "2": "A2M"}


def test_only_wanted_samples_are_read(tmp_path):
    (tmp_path / "t.tsv").write_text(CLEAN)
    found = read_abundance([tmp_path / "t.tsv"], wanted={"b"})
    assert (found.values.columns.tolist(), found.samples) == (["b"], ("a", "b", "c"))
