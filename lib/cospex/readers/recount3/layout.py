"""Which files a study of recount3 has, and where: on a mirror, in the cache, and in the study."""

import hashlib
import re
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TypedDict
from urllib.parse import urlsplit

from cospex.config import Config
from cospex.config.addresses import hand_over, handed_over, is_address, without_credentials
from cospex.errors import InputError
from cospex.paths import RECOUNT3_LINKS
from cospex.readers.references.download import check_address
from cospex.readers.table import missing_file

# recount3 is a closed release, so these lists let a run be planned without a connection.
_PROJECTS = {
    "gtex": "ADIPOSE_TISSUE ADRENAL_GLAND BLADDER BLOOD BLOOD_VESSEL BONE_MARROW BRAIN BREAST "
    "CERVIX_UTERI COLON ESOPHAGUS FALLOPIAN_TUBE HEART KIDNEY LIVER LUNG MUSCLE NERVE OVARY "
    "PANCREAS PITUITARY PROSTATE SALIVARY_GLAND SKIN SMALL_INTESTINE SPLEEN STOMACH STUDY_NA "
    "TESTIS THYROID UTERUS VAGINA",
    "tcga": "ACC BLCA BRCA CESC CHOL COAD DLBC ESCA GBM HNSC KICH KIRC KIRP LAML LGG LIHC LUAD "
    "LUSC MESO OV PAAD PCPG PRAD READ SARC SKCM STAD TGCT THCA THYM UCEC UCS UVM",
}
_ORIGIN_OF = {name: origin for origin, names in _PROJECTS.items() for name in names.split()}
_SRA_STUDY = re.compile(r"[SED]RP[0-9]+")
_GENCODE = {"human": "G026", "mouse": "M023"}
METADATA = ("runs", "quality", "predictions")
# recount3's own clients go on without these.
OPTIONAL = ("quality", "predictions")
JUNCTIONS = ("MM", "RR", "ID")


class UnknownStudy(InputError):
    """The mirror answers, and lacks the accession or a file of it."""


class Recount3Study(TypedDict):
    """A row of the datasets sheet. `files` are paths by role, with the genes' `lengths`."""

    accession: str
    files: dict[str, str]
    min_reads: int
    keep_single_cell: bool


def as_accession(text: str, organism: str) -> str:
    """As recount3 spells it. Nothing else reaches a path or an address."""
    name = re.sub(r"^(TCGA|GTEX)_", "", re.sub(r"[\s-]+", "_", text.strip().upper()))
    if name in _ORIGIN_OF and organism != "human":
        raise InputError(f"`{text}` is a human study, and recount3.organism is {organism}.")
    if name in _ORIGIN_OF or _SRA_STUDY.fullmatch(name):
        return name
    raise InputError(
        f"`{text}` is no study of recount3. Give an SRA study (SRP009615, not its GSE, PRJNA or "
        "SRR number), a GTEx tissue (LIVER) or a TCGA cohort (BRCA)."
    )


def origin_of(accession: str) -> str:
    return _ORIGIN_OF.get(accession, "sra")


@dataclass(frozen=True)
class Mirror:
    """The config's section `recount3`. A file is named by its place under the `root`."""

    organism: str
    root: str
    cache: str = ""

    @classmethod
    def of(cls, section: Config) -> "Mirror":
        return cls(section["organism"], section["root"], section.get("cache", ""))

    def hand_over(self) -> None:
        """To the download jobs, whose parameters Snakemake would write to the disk."""
        hand_over({f"recount3.{key}": value for key, value in asdict(self).items()})

    @classmethod
    def handed_over(cls) -> "Mirror":
        return cls(*(handed_over()[f"recount3.{field.name}"] for field in fields(cls)))

    @property
    def is_remote(self) -> bool:
        return is_address(self.root)

    @property
    def annotation(self) -> dict[str, str]:
        """The file of `exons` has each exon of each transcript, and so is a whole annotation."""
        organism, release = self.organism, _GENCODE[self.organism]
        return {
            role: f"{organism}/annotations/{kind}/{organism}.{kind}.{release}.gtf.gz"
            for role, kind in (("exons", "exon_sums"), ("lengths", "gene_sums"))
        }

    def study(self, accession: str, origin: str = "") -> dict[str, str]:
        """Its files by role, the small ones first."""
        origin = origin or origin_of(accession)

        def place(folder: str, table: str, ending: str) -> str:
            home = f"{self.organism}/data_sources/{origin}/{folder}/{accession[-2:]}/{accession}"
            return f"{home}/{origin}.{table}.{accession}.{ending}.gz"

        tables = [origin, "recount_qc", *["recount_pred"] * (origin == "sra")]
        return {
            **{role: place("metadata", t, "MD") for role, t in zip(METADATA, tables, strict=False)},
            "genes": place("gene_sums", "gene_sums", _GENCODE[self.organism]),
            # Only GTEx and TCGA have counts of uniquely mapped reads alone.
            **{role: place("junctions", "junctions", f"ALL.{role}") for role in JUNCTIONS},
        }

    def places(self, study: Recount3Study) -> dict[str, str]:
        """Of those, the ones that this row needs."""
        return {r: p for r, p in self.study(study["accession"]).items() if r in study["files"]}

    def path(self, place: str) -> str:
        """Where jobs read it."""
        if self.is_remote:
            return f"{RECOUNT3_LINKS}/{self._key}/{Path(place).name}"
        return str(Path(self.root).expanduser() / place)

    def address(self, place: str) -> str:
        parts = urlsplit(self.root)
        return parts._replace(path=f"{parts.path.rstrip('/')}/{place}").geturl()

    def cached(self, place: str) -> Path:
        import pooch  # Every workflow start imports this module, and few of them download.

        folder = Path(self.cache).expanduser() if self.cache else pooch.os_cache("cospex")
        return folder.absolute() / "recount3" / self._key / place

    def unknown(self, accession: str, place: str = "") -> UnknownStudy:
        """The mirror lacks the study, or that file of it."""
        if place:
            return UnknownStudy(
                f"{without_credentials(self.root)} lacks {place}. Remove `{accession}` from the "
                "datasets sheet, or set recount3.root to another mirror."
            )
        return UnknownStudy(
            f"{without_credentials(self.root)} has no {self.organism} study `{accession}`. Check "
            "the accession, recount3.organism and recount3.root. recount3 ends with 2019."
        )

    @property
    def _key(self) -> str:
        """Two mirrors share no file. Jobs see the root without its credentials."""
        return hashlib.sha256(without_credentials(self.root).rstrip("/").encode()).hexdigest()[:12]


def named_study(text: str, section: Config, spliced: bool = True) -> Recount3Study:
    """A folder shows at once whether it has the study."""
    mirror = Mirror.of(section)
    if mirror.is_remote:
        check_address(mirror.root, ("http", "https"))
    accession = as_accession(text, mirror.organism)
    places = mirror.study(accession) | {"lengths": mirror.annotation["lengths"]}
    # The small ID file stays, so that the same runs count with or without splicing.
    unused = () if spliced else ("MM", "RR")
    files = {role: mirror.path(place) for role, place in places.items() if role not in unused}
    if not mirror.is_remote:
        if not Path(mirror.path("")).is_dir():
            raise InputError(f"recount3.root: {missing_file(mirror.root)}")
        if not Path(files["runs"]).is_file():
            raise mirror.unknown(accession)
        files = {r: path for r, path in files.items() if r not in OPTIONAL or Path(path).is_file()}
    return Recount3Study(
        accession=accession,
        files=files,
        min_reads=section["min_reads"],
        keep_single_cell=section["keep_single_cell"],
    )
