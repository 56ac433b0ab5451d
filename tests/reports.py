"""Reading a report's tables, and running the queries below them."""

import html
import re

TABLE_AND_QUERY = re.compile(r"((?:^\|.*\n)+)\n<details><summary>Query</summary>\n\n```sql\n((?s:.*?))\n```", re.M)


def article_of(folder, study="study"):
    return (folder / f"reports/{study}.md").read_text()


def appendix_of(folder, study="study"):
    return (folder / f"reports/{study}/appendix.md").read_text()


def report_of(folder, study="study"):
    return article_of(folder, study) + appendix_of(folder, study)


def printed_rows(table):
    def cell(text):
        return html.unescape(re.sub(r"\\(.)", r"\1", text.strip()))

    return [[cell(text) for text in re.split(r"(?<!\\)\|", line)[1:-1]] for line in table.splitlines()[2:]]


def comparable(value):
    if value is None or value == "–":
        return None
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return float(text.replace(",", "")) if re.fullmatch(r"-?\d[\d,]*(\.\d+)?", text) else text


def assert_queries_give_their_tables(report, connection, skipped=()):
    """A skipped query is only bound, which shows that it is valid and has its table's number of columns."""
    pairs = TABLE_AND_QUERY.findall(report)
    assert len(pairs) == report.count("<summary>Query</summary>") > 0
    for table, query in pairs:
        relation = connection.sql(query)
        if query in skipped:
            assert all(len(row) == len(relation.columns) for row in printed_rows(table)), query
            continue

        computed = [list(map(comparable, row)) for row in relation.fetchall()]
        assert computed == [list(map(comparable, row)) for row in printed_rows(table)], query
