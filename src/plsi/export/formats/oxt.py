"""A LibreOffice extension that installs one MyThes thesaurus."""

import locale
import re
import zipfile
from pathlib import Path

from plsi.errors import InputError
from plsi.io.outputs import write_bytes

_MANIFEST = """<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
<manifest:file-entry manifest:full-path="dictionaries.xcu"
  manifest:media-type="application/vnd.sun.star.configuration-data"/>
</manifest:manifest>
"""
_DESCRIPTION = """<description xmlns="http://openoffice.org/extensions/description/2006">
<identifier value="{identifier}"/>
<version value="1"/>
<display-name><name lang="en">Thesaurus {name}</name></display-name>
</description>
"""
_DICTIONARIES = """<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
  oor:name="Linguistic" oor:package="org.openoffice.Office">
<node oor:name="ServiceManager"><node oor:name="Dictionaries"><node oor:name="{identifier}" oor:op="fuse">
<prop oor:name="Locations" oor:type="oor:string-list"><value>%origin%/th.dat %origin%/th.idx</value></prop>
<prop oor:name="Format"><value>DICT_THES</value></prop>
<prop oor:name="Locales" oor:type="oor:string-list"><value>{locales}</value></prop>
</node></node></node>
</oor:component-data>
"""
# LibreOffice knows these languages only by other codes than the ones that detectors and parsers use.
_LIBREOFFICE_LOCALES = {"no": ["nb-NO"], "ku": ["kmr-Latn-SY", "kmr-Latn-TR"], "la": ["la", "la-VA"]}


def locales_of(language: str) -> list[str]:
    """The language of a document has a region, as in de-AT."""
    base = language.partition("-")[0].lower()
    if base in _LIBREOFFICE_LOCALES:
        return _LIBREOFFICE_LOCALES[base]
    names = (re.match(rf"{base}_[A-Z]{{2}}\b", name) for name in locale.locale_alias.values())
    return sorted({language, *(name[0].replace("_", "-") for name in names if name)})


def write(path: str, dat: bytes, idx: bytes, language: str | None) -> None:
    """The file's name identifies the extension, so that a new export replaces the one that is installed."""
    if not language:
        raise InputError(f"{path}: an extension needs the corpus's language; build with --lang (lang=)")
    stem = re.sub(r"\W", "_", Path(path).stem)
    identifier = f"plsi.thesaurus.{stem}"
    members = {
        "META-INF/manifest.xml": _MANIFEST,
        "description.xml": _DESCRIPTION.format(identifier=identifier, name=stem),
        "dictionaries.xcu": _DICTIONARIES.format(
            identifier=identifier, locales=" ".join(locales_of(language))
        ),
    }
    with write_bytes(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>\n{text}')
        archive.writestr("th.dat", dat)
        archive.writestr("th.idx", idx)
