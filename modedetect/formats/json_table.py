"""JSON that is a table: a list of objects, alone, under a key, or one to a line."""

import re

from modedetect.errors import Refusal
from modedetect.formats.contents import Account
from modedetect.formats.json_stream import columns_by_key, items
from modedetect.formats.recognise import head_text
from modedetect.formats.sources import Source
from modedetect.formats.table import Table, table_of


def records_path(source: Source) -> str:
    head = head_text(source)
    if head.startswith("["):
        return "item"
    if re.match(r"\{.*\}\s*\n\s*\{", head):
        return ""
    listed = re.search(r'"([^"]+)"\s*:\s*\[\s*\{', head)
    return f"{listed[1]}.item" if listed else ""


def read_json_table(source: Source, account: Account) -> Table:
    columns = columns_by_key(items(source, records_path(source), account))
    if not columns:
        raise Refusal("It is JSON, but holds no list of records that can be read.")
    return table_of("JSON", columns, account)
