# A file, with any options, and then either its table (the columns, then each row) or the refusal.
a clean file gets the narrowest types that keep its values:
  file: |
    id,price,paid,day,at,name
    1,10.50,true,2024-03-01,2024-03-01T08:00:00.25,Ann
    -2,7,FALSE,,2024-03-02,"Li, ""Bo"""
  table:
    - [id BIGINT, "price DECIMAL(18,2)", paid BOOLEAN, day DATE, at TIMESTAMP, name VARCHAR]
    - ["1", "10.50", "true", "2024-03-01", "2024-03-01 08:00:00.25", Ann]
    - ["-2", "7.00", "false", null, "2024-03-02 00:00:00", 'Li, "Bo"']
GBK is detected:
  file: "城市,金额\n北京,12\n上海,30\n"
  saved_as: gbk
  table: [[城市 VARCHAR, 金额 BIGINT], [北京, "12"], [上海, "30"]]
Excel's Unicode text is UTF-16 with tabs:
  file: "name\tamount\r\nZoë\t1,5\r\n"
  saved_as: utf-16
  table: [[name VARCHAR, "amount DECIMAL(18,1)"], [Zoë, "1.5"]]
a wrong encoding is refused:
  file: "城市,金额\n北京,12\n"
  saved_as: gbk
  options: {encoding: utf-8}
  refused: [unreadable_text, "`encoding`"]
semicolons come with decimal commas:
  file: "a;b\n1.234,5;1.234\n-0,25;12\n"
  table: [["a DECIMAL(18,2)", b BIGINT], ["1234.50", "1234"], ["-0.25", "12"]]
  note: '"b" is read with a comma as its decimal mark'
thousands are separated in many ways:
  file: "a;b\n1,234.5;1 000\n12,34,567;7\n1'000.25;−3\n"
  table: [["a DECIMAL(18,2)", b BIGINT], ["1234.50", "1000"], ["1234567.00", "7"], ["1000.25", "-3"]]
accountants' negatives and full-width digits are numbers, and labels are not:
  file: "label,n\n(1),(7.50)\n(2),3.25-\n(3),１２\n"
  table: [[label VARCHAR, "n DECIMAL(18,2)"], [(1), "-7.50"], [(2), "-3.25"], [(3), "12.00"]]
a dot before three digits is in doubt between semicolons:
  file: "name;amount\nAnn;1.234\n"
  refused: [ambiguous_number, '"amount" holds "1.234"', "`decimal`"]
a comma before three digits is in doubt:
  file: "name,amount\nAnn,\"1,234\"\n"
  refused: [ambiguous_number, "`decimal`"]
the decimal option settles it:
  file: "name;amount\nAnn;1.234\n"
  options: {decimal: comma}
  table: [[name VARCHAR, amount BIGINT], [Ann, "1234"]]
numbers that disagree on the mark stay text:
  file: "k;n\na;1.5\nb;2,5\n"
  table: [[k VARCHAR, n VARCHAR], [a, "1.5"], [b, "2,5"]]
  note: do not agree on the decimal mark
no digit is lost:
  file: |
    zip,card,phone,exact,float,code
    00123,12345678901234567890,+4915112345678,1234567890.12345678901,0.30000000000000004,12E34
    45000,1,+4915112345679,1,1e-07,1
  table:
    - [zip VARCHAR, card VARCHAR, phone VARCHAR, "exact DECIMAL(38,11)", float DOUBLE, code VARCHAR]
    - ["00123", "12345678901234567890", "+4915112345678", "1234567890.12345678901", "0.30000000000000004", "12E34"]
    - ["45000", "1", "+4915112345679", "1.00000000000", "1e-07", "1"]
  note: '"zip" is text, because it has leading zeros'
a number beyond a double stays text:
  file: "k,n\na,1e+999\n"
  table: [[k VARCHAR, n VARCHAR], [a, "1e+999"]]
a column of mixed types stays text:
  file: "k,n\na,1.50\nb,N/A\nc,2024-01-01\n"
  table: [[k VARCHAR, n VARCHAR], [a, "1.50"], [b, N/A], [c, "2024-01-01"]]
  note: "`nulls`"
nulls and text are taken at their word:
  file: "k,n\n1.10,1\n1.1,N/A\n"
  options: {nulls: [N/A], text: [K]}
  table: [[k VARCHAR, n BIGINT], ["1.10", "1"], ["1.1", null]]
a misspelt column in text is refused:
  file: "k,n\na,1\n"
  options: {text: [m]}
  refused: [unknown_column, "k, n"]
one column may spell dates in several ways:
  file: "k;day\na;2024/3/5\nb;2024年3月6日\nc;7 March 2024\nd;Mar 8, 2024\ne;09.03.2024\nf;13/03/2024\ng;14-Mar-24\n"
  table:
    - [k VARCHAR, day DATE]
    - [a, "2024-03-05"]
    - [b, "2024-03-06"]
    - [c, "2024-03-07"]
    - [d, "2024-03-08"]
    - [e, "2024-03-09"]
    - [f, "2024-03-13"]
    - [g, "2024-03-14"]
times keep their half of the day and their zone:
  file: "us,zoned\n12/31/2024 1:05 PM,2024-03-01 08:00 +08:00\n1/2/2024 0:00:01.5,2024-03-01T08:00:00Z\n"
  table:
    - [us TIMESTAMP, zoned TIMESTAMP WITH TIME ZONE]
    - ["2024-12-31 13:05:00", "2024-03-01 00:00:00+00"]
    - ["2024-01-02 00:00:01.5", "2024-03-01 08:00:00+00"]
day and month are not guessed:
  file: "k,day\na,01/01/2024\nb,01/02/2024\n"
  refused: [ambiguous_date, '"01/02/2024"', "`dates` to dmy or mdy"]
the dates option settles it:
  file: "k,day\na,01/02/24\n"
  options: {dates: mdy}
  table: [[k VARCHAR, day DATE], [a, "2024-01-02"]]
another column settles it:
  file: "start,end\n01/02/2024,25/02/2024\n"
  table: [[start DATE, end DATE], ["2024-02-01", "2024-02-25"]]
  note: '"start" is read as day, month, year'
dates that are not all real, or not all in one order, stay text:
  file: "a,b\n2024-02-30,13/01/2024\n2024-02-01,01/13/2024\n"
  table: [[a VARCHAR, b VARCHAR], ["2024-02-30", 13/01/2024], ["2024-02-01", 01/13/2024]]
a title and empty rows are left out, and said to be:
  file: "\"Sales\nreport\",,\nPrinted,today,\n,,\n\nid,name,n\n1,a,2\n,,\n\n2,b,3\n"
  table: [[id BIGINT, name VARCHAR, n BIGINT], ["1", a, "2"], ["2", b, "3"]]
  note: left out 2 rows above the header, which is row 5; left out 1 empty row
mixed line ends and lines of spaces are no fault:
  file: "sep=;\r\nid;n\r\n1;2\n  \r2;3\n"
  table: [[id BIGINT, n BIGINT], ["1", "2"], ["2", "3"]]
spaces after delimiters are not part of a value:
  file: "id, name\n1, \"a, b\"\n"
  table: [[id BIGINT, name VARCHAR], ["1", "a, b"]]
years can be headers:
  file: "region,2023,2024\nnorth,10,20\n"
  table: [[region VARCHAR, 2023 BIGINT, 2024 BIGINT], [north, "10", "20"]]
a first row of data is not taken for a header:
  file: "7,Ann,10.5\n8,Bo,3\n"
  refused: [ambiguous_header, '"7"', "`header`"]
a file may have no header:
  file: "7,Ann\n8,Bo\n"
  saved_as: utf-8-sig
  options: {header: 0}
  table: [[column_1 BIGINT, column_2 VARCHAR], ["7", Ann], ["8", Bo]]
two rows of header are in doubt:
  file: "region,sales,,cost\nname,q1,q2,q1\nnorth,1,2,3\n"
  refused: [ambiguous_header, "the next row"]
blank and repeated names are made distinct, and a column with nothing goes:
  file: ",n,N,n_2,\"a\"\"');--\",\n0,1,2,3,4,\n"
  table: [[column_1 BIGINT, n BIGINT, N_3 BIGINT, n_2 BIGINT, "a\"');-- BIGINT"], ["0", "1", "2", "3", "4"]]
a total is not taken for a row:
  file: "name,n\na,1\nb,2\nTotal,3\n"
  refused: [ambiguous_footer, '"Total"', "`footer`"]
a total without a label is told by its sum:
  file: "name,n,share\na,1.10,0.3\nb,2.25,0.4\n,3.35,0.35\n"
  refused: [ambiguous_footer, '"n" is the sum', "`footer`"]
so is a total with a label in any language:
  file: "name,n\na,1\nb,-2\nc,7\nd,5\nTotaal,11\n"
  refused: [ambiguous_footer, '"n" is the sum']
a last row that only happens to be the sum can be kept:
  file: "name,n\na,1\nb,2\n,3\n"
  options: {footer: 0}
  table: [[name VARCHAR, n BIGINT], [a, "1"], [b, "2"], [null, "3"]]
values that cancel out make no total:
  file: "name,n\na,1\nb,-1\nc,1\n,1\n"
  table: [[name VARCHAR, n BIGINT], [a, "1"], [b, "-1"], [c, "1"], [null, "1"]]
the footer option leaves it out:
  file: "name,n\na,1\nTotal,1\n\nSource: ledger\n"
  options: {footer: 2}
  table: [[name VARCHAR, n BIGINT], [a, "1"]]
  note: left out 2 rows of footer, from row 3
a short row is refused by its line:
  file: "a,b,c\nx,1,2\ny,3\nz,4,5\n"
  refused: [ragged_row, line 3 has 2 values, "`pad`"]
a short row can be padded:
  file: "a,b,c\nx,1,2\ny,3\nz,4,5\n"
  options: {pad: true}
  table: [[a VARCHAR, b BIGINT, c BIGINT], [x, "1", "2"], [y, "3", null], [z, "4", "5"]]
a long row is never cut:
  file: "a,b\nx,1\ny,2\nw,2\nz,3,4\n"
  options: {pad: true}
  refused: [ragged_row, line 5 has 3 values]
an open quote swallows no rows:
  file: "a,b\n1,x\n2,\"y\n3,z\n"
  refused: [broken_quotes, line 3, "`quoting`"]
quotes can be escaped with a backslash:
  file: "a,b\n1,\"x\\\"y\"\n"
  options: {quoting: backslash}
  table: [[a BIGINT, b VARCHAR], ["1", 'x"y']]
a header alone is an empty table:
  file: "a,b\n"
  table: [[a VARCHAR, b VARCHAR]]
an empty file is refused:
  file: "\n\n"
  refused: [empty_file]
a web page is refused:
  name: export.xls
  file: "<html><table><tr><td>1</td></tr></table></html>"
  refused: [unknown_format]
JSON keeps its digits, its strings and its nested values:
  name: a.json
  file: '[{"id": "12", "n": 0.12345678901234567890123, "s": ""}, {}, {"day": "2024-01-02", "s": null, "tags": [1.10, {"a": "é"}]}]'
  table:
    - [id VARCHAR, "n DECIMAL(38,23)", s VARCHAR, day DATE, tags VARCHAR]
    - ["12", "0.12345678901234567890123", "", null, null]
    - [null, null, null, null, null]
    - [null, null, null, "2024-01-02", '[1.10,{"a":"é"}]']
JSON may have a record a line:
  name: a.jsonl
  file: "{\"a\": 1.234}\r\n\r\n{\"a\": 2}\r\n"
  saved_as: utf-16
  table: [["a DECIMAL(18,3)"], ["1.234"], ["2.000"]]
JSON may wrap its records:
  name: a.json
  file: '{"count": 1, "data": [{"a": true}]}'
  table: [[a BOOLEAN], ["true"]]
  note: left out "count"
two arrays of records are in doubt:
  name: a.json
  file: '{"a": [{"x": 1}], "b": [{"x": 2}]}'
  refused: [ambiguous_records, "`sheet`"]
a repeated key is refused:
  name: a.json
  file: '[{"a": 1, "a": 2}]'
  refused: [repeated_key]
JSON that was cut short is refused:
  name: a.json
  file: '[{"a": 1}, {"a": 2}'
  refused: [unreadable_json]
versions that would become one number are refused:
  file: "version,n\n4.1,1\n4.10,2\n4.2,3\n"
  refused: [ambiguous_number, '"4.1" and "4.10"', "`number`", "`text`"]
versions are three values as text:
  file: "version,n\n4.1,1\n4.10,2\n4.2,3\n"
  options: {text: [version]}
  table: [[version VARCHAR, n BIGINT], ["4.1", "1"], ["4.10", "2"], ["4.2", "3"]]
amounts that are written in two ways are one number when it is said:
  file: "amount,n\n4.1,1\n4.10,2\n"
  options: {number: [amount]}
  table: [["amount DECIMAL(18,2)", n BIGINT], ["4.10", "1"], ["4.10", "2"]]
whole amounts with and without decimals are no doubt:
  file: "amount,n\n5,1\n5.00,2\n5.0,3\n4.5,4\n4.20,5\n"
  table: [["amount DECIMAL(18,2)", n BIGINT], ["5.00", "1"], ["5.00", "2"], ["5.00", "3"], ["4.50", "4"], ["4.20", "5"]]
labels are compared whatever their spaces and decimal mark:
  file: "version;n\n4,10 ;1\n 4,1;2\n"
  refused: [ambiguous_number, same number]
