"""Reads NIST's CAVP response files and the Keccak Team's known-answer files, unmodified."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cipherbench.base.errors import InputError
from cipherbench.model.algorithms import ALGORITHMS, Algorithm

_MODES = r"ECB|CBC|CTR|XTS|GCM|CCM|OFB|CFB128|CFB8|CFB1"


@dataclass(frozen=True)
class KnownAnswer:
    place: str
    algorithm: str
    direction: str = "encrypt"
    key: bytes = b""
    iv: bytes = b""
    message: bytes = b""
    #: None where the tag is wrong, and must be rejected.
    expected: bytes | None = b""
    associated: bytes = b""
    tag: bytes = b""
    #: If not empty, why no variant can run this test.
    unusable: str = ""

    def job_fields(self) -> dict[str, str | int]:
        """The job's fields that replace the harness's seeded data and the reference's answer."""
        given = {"key": self.key, "iv": self.iv, "message": self.message, "expected": self.expected}
        if self.tag:
            given |= {"associated": self.associated, "tag": self.tag}
        fields: dict[str, str | int] = {"forged": self.expected is None}
        if self.algorithm.endswith("-xts"):
            fields["message_size"] = len(self.message)
        return fields | {name: value.hex() for name, value in given.items() if value is not None}


@dataclass
class _Entry:
    place: str
    section: str
    fields: dict[str, str] = field(default_factory=dict)

    def hex(self, *names: str) -> bytes:
        """The first of these fields that the entry has."""
        name = next((name for name in names if name in self.fields), None)
        if name is None:
            raise InputError(f"{self.place}: the entry has no {names[0].upper()}")
        try:
            return bytes.fromhex(self.fields[name])
        except ValueError:
            raise InputError(f"{self.place}: {name.upper()} is not hex in whole bytes") from None

    def number(self, name: str) -> int:
        if not re.fullmatch("[0-9]{1,40}", self.fields[name]):
            raise InputError(f"{self.place}: {name.upper()} is not a whole number")
        return int(self.fields[name])


def read_known_answers(path: Path) -> list[KnownAnswer]:
    try:
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    comments = "\n".join(line for line in text.splitlines() if line.startswith("#"))
    # The comments come first: a file can be renamed.
    titles = f"{comments}\n{path.name}".upper()
    answers = [_answer(entry, titles) for entry in _entries(path, text)]
    if not answers:
        raise InputError(f"{path}: there are no known answers in this file")
    return answers


def _entries(path: Path, text: str) -> Iterator[_Entry]:
    section = "encrypt"
    entry: _Entry | None = None
    for number, raw in enumerate([*text.splitlines(), ""], start=1):
        line = raw.strip()
        name, equals, value = (part.strip() for part in line.partition("="))
        name = name.lower()
        ends = not line or line.startswith("[") or (entry is not None and name in entry.fields)
        if ends and entry is not None:
            yield entry
            entry = None
        if name in ("[encrypt]", "[decrypt]"):
            section = name.strip("[]")
        if not line or line.startswith(("#", "[")):
            continue
        if not equals and name != "fail":
            raise InputError(f"{path}:{number}: expected 'Name = value' in a known-answer file")
        entry = entry or _Entry(f"{path}:{number}", section)
        entry.fields[name] = value


def _answer(entry: _Entry, titles: str) -> KnownAnswer:
    if re.search(r"MCT|MONTE", titles) or "repeat" in entry.fields:
        return KnownAnswer(entry.place, "", unusable="Monte Carlo and repeated-text tests")
    if re.search(r"TDES|SHAKE|HMAC|CMAC", titles):
        return KnownAnswer(entry.place, "", unusable="not AES, SHA-2, SHA-3 or Keccak")
    if re.search(r"SHA-?\d|KECCAK", titles) and "key" not in entry.fields:
        return _digest(entry, titles)
    if mode := re.search(_MODES, titles):
        # GCM's files have no sections; their titles give the direction.
        decrypts = entry.section == "decrypt" or bool(re.search("GCM ?DECRYPT", titles))
        return _cipher(entry, mode[0].lower(), decrypts)
    raise InputError(f"{entry.place}: neither the file's name nor its comments name the algorithm")


def _digest(entry: _Entry, titles: str) -> KnownAnswer:
    expected = entry.hex("md")
    family = (
        "sha3" if re.search(r"SHA-?3[-_]", titles) else "keccak" if "KECCAK" in titles else "sha"
    )
    name = f"{family}-{8 * len(expected)}"
    if family == "sha" and re.search(r"SHA-?512[/_]2", titles):
        name = f"sha-512/{8 * len(expected)}"
    if not (length := entry.fields.get("len", "")).isdecimal():
        raise InputError(f"{entry.place}: the entry has no Len in bits")
    if int(length) % 8:
        return KnownAnswer(entry.place, name, unusable="messages that are not whole bytes")
    message = entry.hex("msg")[: int(length) // 8]
    if 8 * len(message) != int(length):
        raise InputError(f"{entry.place}: Msg is shorter than Len")
    return KnownAnswer(entry.place, name, message=message, expected=expected)


def _cipher(entry: _Entry, mode: str, decrypts: bool) -> KnownAnswer:
    if mode not in ("ecb", "ctr", "cbc", "xts", "gcm"):
        return KnownAnswer(entry.place, "", unusable=f"no variant computes AES-{mode.upper()}")
    key = entry.hex("key")
    name = f"aes-{(4 if mode == 'xts' else 8) * len(key)}-{mode}"
    if name not in ALGORITHMS:
        sizes = "an XTS key has 32 or 64" if mode == "xts" else "an AES key has 16, 24 or 32"
        raise InputError(f"{entry.place}: {sizes} bytes, not {len(key)}")
    if mode == "xts" and "dataunitlen" in entry.fields and entry.number("dataunitlen") % 8:
        return KnownAnswer(entry.place, name, unusable="messages that are not whole bytes")
    iv = b"" if mode == "ecb" else _iv(entry)
    associated, tag = (entry.hex("aad"), entry.hex("tag")) if mode == "gcm" else (b"", b"")
    ciphertext = entry.hex("ciphertext", "ct")
    plaintext = None if tag and "fail" in entry.fields else entry.hex("plaintext", "pt")
    uneven = plaintext is not None and len(plaintext) != len(ciphertext)
    if uneven or not _lengths_fit(ALGORITHMS[name], len(ciphertext), len(iv), len(tag)):
        raise InputError(f"{entry.place}: the lengths do not fit AES-{mode.upper()}")
    if decrypts or plaintext is None:
        return KnownAnswer(
            entry.place, name, "decrypt", key, iv, ciphertext, plaintext, associated, tag
        )
    return KnownAnswer(
        entry.place, name, "encrypt", key, iv, plaintext, ciphertext, associated, tag
    )


def _iv(entry: _Entry) -> bytes:
    if "dataunitseqnumber" in entry.fields:
        return (entry.number("dataunitseqnumber") % 2**128).to_bytes(16, "little")
    return entry.hex("iv", "counter", "i")


def _lengths_fit(algorithm: Algorithm, text: int, iv: int, tag: int) -> bool:
    if algorithm.mode == "gcm":
        return iv > 0 and 0 < tag <= 16
    long_enough = text >= (16 if algorithm.mode == "xts" else 1)
    return long_enough and iv == algorithm.iv_bytes and not (algorithm.whole_blocks and text % 16)
