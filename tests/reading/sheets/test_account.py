"""What `sitegen data` prints. All the data here is made up."""

from sitegen.cli import main


def told(tmp_path, capsys, text, *options):
    (tmp_path / "d.csv").write_text(text)
    assert main(["data", str(tmp_path / "d.csv"), *options]) == 0
    return capsys.readouterr().out


def test_another_table_is_not_listed_row_by_row(tmp_path, capsys):
    other = "".join(f"City {number},{number}\n" for number in range(99))
    out = told(tmp_path, capsys, f"shop,sales\nOak,1\nElm,2\n\ncity,users\n{other}", "--header", "1")
    assert out.count("in a second table") == 6
    assert "94 more" in out


def test_a_value_with_a_remark_is_not_only_offered_as_missing(tmp_path, capsys):
    assert "make the column `text`" in told(tmp_path, capsys, "shop,sales\nOak,1\nElm,5 (est.)\nFir,3\nAsh,8\n")
