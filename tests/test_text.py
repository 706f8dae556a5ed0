import pytest
from typer.testing import CliRunner

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.main import app
from counterfoil.sql.ddl.decoding import decode_dump
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.text import decode

LOAD = "DELETE FROM t WHERE country = '{0}';\nINSERT INTO t SELECT * FROM orders WHERE country = '{0}';\n"
FEW_LETTERS = [("北京", "gbk"), ("Köln", "cp1252"), ("Århus", "cp1252"), ("東京", "shift_jis"), ("Łódź", "cp1250")]


@pytest.mark.parametrize(("word", "encoding"), FEW_LETTERS)
def test_a_doubtful_encoding_is_refused_until_it_is_named(word, encoding):
    data = LOAD.format(word).encode(encoding)
    with pytest.raises(Invalid, match=r"load\.sql is not UTF-8.*--encoding"):
        decode(data, name="load.sql")
    assert decode(data, encoding) == LOAD.format(word)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("1,nie udało się powrócić do początkowego katalogu\n", "cp1250"),
        ("1,mise à jour à faire à Paris\n", "cp1252"),
    ],
)
def test_a_text_that_reads_as_well_in_another_encoding_is_refused(text, encoding):
    with pytest.raises(Invalid, match="cannot be told for sure"):
        decode(text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("word", ["ö", "北京", "~{ab~}", "+AGE-"])
def test_unicode_needs_no_option(word, encoding):
    assert decode(LOAD.format(word).encode(encoding)) == LOAD.format(word)


def test_a_sentence_is_enough_to_tell_gbk():
    text = "-- 订单表记录每个客户的购买金额和下单时间\n" + LOAD.format("北京")
    assert decode(text.encode("gbk")) == text


def test_a_definition_that_does_not_fit_the_encoding_is_never_trusted():
    data = "CREATE TABLE t (\na int COMMENT '北京');".encode("gbk")
    with pytest.raises(Invalid, match=r"line 2 of the dump.*--encoding"):
        read_ddl(decode_dump(data, "utf-8"), "mysql")


def test_the_command_line_names_the_file_and_the_option(tmp_path):
    (dump := tmp_path / "dump.sql").write_bytes("CREATE TABLE Köln (a int);".encode("cp1252"))
    command = ["ddl", str(dump), "--dialect", "mysql"]
    refused = CliRunner().invoke(app, command)
    said = refused.output + str(refused.exception)
    assert refused.exit_code and "dump.sql is not UTF-8" in said and "--encoding" in said
    assert "Köln" in CliRunner().invoke(app, [*command, "--encoding", "cp1252"]).stdout
