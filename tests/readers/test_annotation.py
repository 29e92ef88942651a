import pytest

from cospex.errors import InputError
from cospex.readers.annotation import read_annotation


def read(tmp_path, *features):
    lines = (f"{chrom}\t.\t{kind}\t10\t20\t.\t-\t.\t{text}\n" for chrom, kind, text in features)
    (tmp_path / "genes.txt").write_text("#!genome-build test\n" + "".join(lines))
    exons = read_annotation(tmp_path / "genes.txt")
    assert set(exons[["start", "end", "strand"]].itertuples(index=False)) == {(10, 20, "-")}
    return list(exons[["chrom", "gene", "transcript", "symbol"]].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "text, names",
    [
        (
            'note "a; gene_id b"; gene_id "g"; transcript_id "t"; gene_name "A;1";',
            ("g", "t", "A;1"),
        ),
        ('gene_id "g"; gene_name ""; level 2; transcript_id "t"', ("g", "t", "")),
        ("gene_id g; transcript_id t;", ("g", "t", "")),
        ('gene_id "ABC"; transcript_id "NM_1.2"; gene "ABC";', ("ABC", "NM_1.2", "ABC")),
        ('gene_id "NM_1"; transcript_id "NM_1"; gene_name "ABC";', ("ABC", "NM_1", "ABC")),
    ],
    ids=["semicolons", "empty value", "unquoted", "RefSeq", "UCSC"],
)
def test_gtf_attributes(tmp_path, text, names):
    assert read(tmp_path, ("1", "exon", text)) == [("1", *names)]


def test_copies_on_y_are_left_out(tmp_path):
    assert read(
        tmp_path,
        ("X", "exon", 'gene_id "g"; transcript_id "t";'),
        ("Y", "exon", 'gene_id "g"; transcript_id "t";'),
        ("Y", "exon", 'gene_id "g_PAR_Y"; transcript_id "t_PAR_Y";'),
    ) == [("X", "g", "t", "")]


def test_ensembl_gff3_with_a_shared_exon(tmp_path):
    assert read(
        tmp_path,
        ("1", "exon", "Parent=transcript:T1,transcript:T2;Name=E1"),
        ("1", "gene", "ID=gene:G1;Name=A%3B1;gene_id=G1"),
        ("1", "mRNA", "ID=transcript:T1;Parent=gene:G1;transcript_id=T1"),
        ("1", "lnc_RNA", "ID=transcript:T2;Parent=gene:G1"),
    ) == [("1", "G1", "T1", "A;1"), ("1", "G1", "T2", "A;1")]


def test_refseq_gff3(tmp_path):
    assert read(
        tmp_path,
        ("NC_1.1", "gene", "ID=gene-ABC;Dbxref=GeneID:7;Name=ABC;gene=ABC"),
        ("NC_1.1", "mRNA", "ID=rna-NM_1.2;Parent=gene-ABC;Name=NM_1.2;transcript_id=NM_1.2"),
        ("NC_1.1", "exon", "ID=exon-NM_1.2-1;Parent=rna-NM_1.2;transcript_id=NM_1.2"),
        ("NT_9.1", "gene", "ID=gene-ABC-2;Name=ABC"),
        ("NT_9.1", "mRNA", "ID=rna-NM_1.2-2;Parent=gene-ABC-2;transcript_id=NM_1.2"),
        ("NT_9.1", "exon", "ID=exon-NM_1.2-2-1;Parent=rna-NM_1.2-2"),
    ) == [("NC_1.1", "ABC", "NM_1.2", "ABC")]


@pytest.mark.parametrize(
    "text, message",
    [
        ('1\t.\texon\t1\t9\t.\t+\t.\tgene_id "g";\n', "line 1: an exon without"),
        ('1\t.\texon\t9\t1\t.\t+\t.\tgene_id "g"; transcript_id "t";\n', "line 1: `9` to `1`"),
        ('1\t.\tgene\t1\t9\t.\t+\t.\tgene_id "g";\n', "no `exon` lines"),
        ("chr1\t1\t9\n", "line 1: 3 tab-separated fields"),
    ],
)
def test_damage_is_named(tmp_path, text, message):
    (tmp_path / "genes.gtf").write_text(text)
    with pytest.raises(InputError, match=message):
        read_annotation(tmp_path / "genes.gtf")
