-- case: pg_dump adds keys later, and its data and routines define nothing
-- dialect: postgres
-- gives: public.orders(id, Note, total) key(id) key(Note); public.lines(order_id) order_id>public.orders.id
-- identity: id
-- generated: total
-- types: bigint | character varying(20)[] | numeric(10,2) | bigint
-- comments: It's; here
\restrict abc
CREATE FUNCTION public.f() RETURNS void AS $_$ BEGIN
CREATE TABLE made (a int); END $_$ LANGUAGE plpgsql;
CREATE TABLE public.Orders (id bigint NOT NULL, "Note" character varying(20)[] DEFAULT '{}'::character varying[],
  total numeric(10,2) GENERATED ALWAYS AS ((id * 2)) STORED, CONSTRAINT positive CHECK ((id > 0)));
CREATE TABLE public.lines (order_id bigint);
COPY public.orders (id, "Note") FROM stdin;
1	it's; CREATE TABLE x (a int);
\.
COMMENT ON COLUMN public.orders.id IS 'It''s; here';
ALTER TABLE ONLY public.orders ALTER COLUMN id SET DEFAULT nextval('public.s'::regclass);
ALTER TABLE ONLY public.orders ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.lines ADD CONSTRAINT fk FOREIGN KEY (order_id) REFERENCES public.orders(id) ON DELETE CASCADE;
CREATE UNIQUE INDEX by_note ON public.orders USING btree ("Note" DESC) INCLUDE (total);

-- case: partial and expression indexes are not keys
-- dialect: postgres
-- gives: t(a, b)
CREATE TABLE t (a text, b int);
CREATE UNIQUE INDEX ON t (a) WHERE b = 1;
CREATE UNIQUE INDEX ON t (b, lower(a));

-- case: inheritance gives columns, and partitions get keys too
-- dialect: postgres
-- gives: p(id, late) key(id); child(id, own, late); part(id, late) key(id); copy(id, x) key(id); typed(a, b)
CREATE TABLE p (id int PRIMARY KEY);
CREATE TABLE child (own text) INHERITS (p);
CREATE TABLE part PARTITION OF p FOR VALUES FROM (1) TO (9);
CREATE TABLE copy (LIKE p INCLUDING ALL, x int);
ALTER TABLE p ADD COLUMN late date;
CREATE TYPE pair AS (a int, b text);
CREATE TABLE typed OF pair;

-- case: a hand-kept script is followed to its end
-- dialect: postgres
-- gives: sales.items(code, price); sales.uses(item) item>sales.items.code
-- types: text | numeric(9, 2) | text
-- not_null: code, price
SET search_path TO sales, public;
CREATE TABLE old (a int);
CREATE TABLE things (id text PRIMARY KEY, price int, junk int UNIQUE);
CREATE TEMP TABLE scratch (a int);
CREATE TABLE uses (item text REFERENCES things (id));
DROP TABLE IF EXISTS old CASCADE;
ALTER TABLE things RENAME TO items;
ALTER TABLE items RENAME id TO code;
ALTER TABLE items DROP junk, ALTER price TYPE numeric(9, 2) USING price / 100, ALTER price SET NOT NULL;
ALTER TABLE items DROP CONSTRAINT things_pkey;
CREATE TABLE IF NOT EXISTS items (other int);

-- case: views and CTAS take their columns from the query
-- dialect: postgres
-- gives: a(id, x); b(id, y); v(id, x, y); w(n, count); c(id, x, twice)
CREATE TABLE a (id int, x text);
CREATE TABLE b (id int, y text);
CREATE VIEW v AS SELECT * FROM a JOIN b USING (id) WITH CHECK OPTION;
CREATE MATERIALIZED VIEW w (n) AS SELECT x, count(*) FROM v GROUP BY 1 WITH NO DATA;
CREATE TABLE c AS WITH q AS (SELECT * FROM a) SELECT q.*, id * 2 AS twice FROM q;

-- case: a view whose query is beyond the parser still has the names that it spells out
-- dialect: postgres
-- gives: v(id, near)
CREATE VIEW v AS SELECT DISTINCT ON (t.id) t.id, (t.a @-@ ~~~ t.b) AS near FROM t ORDER BY a USING >;

-- case: words that start constraints elsewhere may name columns
-- dialect: postgres
-- gives: t(key, index, exclude, period, comment, partition)
CREATE TABLE t (key text, index int, exclude boolean, period int, comment text, partition int);

-- case: a table made inside a DO block is reported
-- dialect: postgres
-- gives: t(a)
-- unreadable: 2
CREATE TABLE t (a int);
DO $$ BEGIN CREATE TABLE u (a int); END $$;

-- case: a dump that is cut off says so
-- dialect: postgres
-- gives: t(a)
-- unreadable: 2
CREATE TABLE t (a int);
INSERT INTO t VALUES ('never closed);
CREATE TABLE u (a int);

-- case: one broken table does not take the next with it
-- dialect: mysql
-- gives: u(a)
-- unreadable: 1
CREATE TABLE t (a int,
CREATE TABLE u (a int);

-- case: mysqldump hides views in comments and routines behind DELIMITER
-- dialect: mysql
-- gives: shop.t(id, flag, at, name) key(id) key(name); shop.v(id)
-- defaults: b'0' | CURRENT_TIMESTAMP(3) | 'a\'b'
-- comments: 编号 | 编号
/*M!999999\- enable the sandbox mode */
USE `shop`;
CREATE TABLE `t` (`id` int(10) unsigned NOT NULL AUTO_INCREMENT COMMENT '编号', `flag` bit(1) DEFAULT b'0',
  `at` datetime(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), # it's a comment
  `name` varchar(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL DEFAULT 'a\'b' /*!80023 INVISIBLE */,
  PRIMARY KEY (`id`) USING BTREE, UNIQUE INDEX `n`(`name`(4) ASC), KEY `k` (`at`)) ENGINE=InnoDB;
/*!50001 CREATE TABLE `v` (`id` tinyint NOT NULL) ENGINE=MyISAM */;
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE p() BEGIN DROP TABLE t;
CREATE TABLE made (a int); END$$
DELIMITER ;
/*!50001 DROP TABLE IF EXISTS `v`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `v` AS select `t`.`id` AS `id` from `t` */;

-- case: phpMyAdmin and migrations change columns afterwards
-- dialect: mysql
-- gives: u(z, id, b2, c) key(id)
-- identity: id
CREATE TABLE t (id int NOT NULL, a int, b int, UNIQUE KEY ua (a));
ALTER TABLE t ADD PRIMARY KEY (id), ADD KEY kb (b), DROP INDEX ua;
ALTER TABLE t MODIFY id int NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=5;
ALTER TABLE t CHANGE b b2 text AFTER id, ADD z int FIRST, DROP COLUMN a, ADD (c int), ALGORITHM=INPLACE;
RENAME TABLE t TO u;

-- case: SHOW CREATE TABLE pasted from the mysql client
-- dialect: mysql
-- gives: t(id) key(id); u(a)
mysql> show create table t;
+-------+--------------+
| Table | Create Table |
+-------+--------------+
| t     | CREATE TABLE `t` (
  `id` int NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB |
+-------+--------------+
1 row in set (0.00 sec)
*************************** 1. row ***************************
       Table: u
Create Table: CREATE TABLE `u` (
  `a` int
) ENGINE=InnoDB

-- case: SHOW CREATE TABLE in batch mode
-- dialect: mysql
-- gives: t(id); u(a)
t	CREATE TABLE `t` (\n  `id` int NOT NULL\n) ENGINE=InnoDB
u	CREATE TABLE `u` (\n  `a` int\n) ENGINE=InnoDB

-- case: SQLite needs no types, and a view may come before its table
-- dialect: sqlite
-- gives: v(id, a b, c, d); t(id, a b, c, d) key(id); notes(title, body)
-- identity: id
CREATE VIEW v AS SELECT * FROM t;
CREATE TABLE IF NOT EXISTS 't' (id INTEGER, [a b], `c` UNSIGNED BIG INT DEFAULT -1.5e-3, d AS (c + 1), PRIMARY KEY (id AUTOINCREMENT));
CREATE TABLE sqlite_sequence(name,seq);
CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET c = CASE WHEN 1 THEN 2 END; DELETE FROM t; END;
CREATE VIRTUAL TABLE notes USING fts5(title, body UNINDEXED, tokenize = 'porter');

-- case: DuckDB's nested types
-- dialect: duckdb
-- gives: t(s, m, l, g)
-- types: STRUCT(a INTEGER, b VARCHAR[]) | MAP(VARCHAR, INTEGER) | INTEGER[3] | -
CREATE TABLE t(s STRUCT(a INTEGER, b VARCHAR[]), m MAP(VARCHAR, INTEGER), l INTEGER[3] DEFAULT [1, 2, 3], g AS (l[1]),);;

-- case: Hive through beeline has no semicolons and quotes the whole path
-- dialect: hive
-- gives: dw.t(id, m, dt); dw.u(a)
-- partition: dt
-- types: bigint | map<string,struct<a:int,b:decimal(9,2)>> | string | int
+------------------+
|  createtab_stmt  |
+------------------+
| CREATE EXTERNAL TABLE `dw.t`(  |
|   `id` bigint COMMENT 'a;b',   |
|   `m` map<string,struct<a:int,b:decimal(9,2)>>) |
| PARTITIONED BY (`dt` string)   |
| ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' |
| STORED AS ORC                  |
+------------------+
| CREATE TABLE `dw.u`(`a` int)   |

-- case: a person declares keys that the warehouse does not
-- dialect: hive
-- gives: dw.t(id, b, dt) key(id, dt); dw.u(id, b, dt)
USE dw;
CREATE TABLE t (id int) PARTITIONED BY (dt string) LOCATION '${root}/t';
ALTER TABLE t ADD COLUMNS (b string COMMENT 'later') CASCADE;
ALTER TABLE t ADD IF NOT EXISTS PARTITION (dt='1');
ALTER TABLE t ADD CONSTRAINT pk PRIMARY KEY (id, dt) DISABLE NOVALIDATE RELY;
CREATE TABLE u LIKE t;

-- case: Spark moves the partition columns of file tables last
-- dialect: spark
-- gives: t(a, dt); d(dt, a)
-- partition: dt, dt
CREATE TABLE t (dt STRING, a INT) USING parquet PARTITIONED BY (dt);
CREATE TABLE d (dt TIMESTAMP, a INT) USING iceberg PARTITIONED BY (days(dt));

-- case: Doris's duplicate key is no key
-- dialect: doris
-- gives: d(k, v); a(k, v, u) key(k); q(k, day) key(k, day)
-- partition: day
CREATE TABLE d (k INT, v TEXT, INDEX i (v) USING INVERTED COMMENT 'x') DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1;
CREATE TABLE a (k INT, v BIGINT SUM DEFAULT "0", u BITMAP BITMAP_UNION) AGGREGATE KEY(k) PROPERTIES ("a" = "b");
CREATE TABLE q (k INT, day DATE) UNIQUE KEY(k, day) COMMENT "x"
PARTITION BY RANGE(day) (PARTITION p1 VALUES [('2024-01-01'), ('2024-02-01')), PARTITION p2 VALUES [('2024-02-01'), ('2024-03-01')))
DISTRIBUTED BY HASH(k);

-- case: StarRocks's primary key is one
-- dialect: starrocks
-- gives: t(id, at) key(id)
-- partition: at
CREATE TABLE t (id bigint(20) NOT NULL COMMENT "", at datetime) ENGINE=OLAP PRIMARY KEY(id)
PARTITION BY date_trunc('day', at) DISTRIBUTED BY HASH(id) ORDER BY(at);

-- case: ClickHouse's keys only sort
-- dialect: clickhouse
-- gives: db.t(id, day, n, index); db.all(id, day, n, index); mv(id)
-- not_null: id, day, index, id, day, index
-- generated: day, day
CREATE TABLE db.t ON CLUSTER '{cluster}' (id UInt64 CODEC(Delta, ZSTD(1)), day Date MATERIALIZED toDate(now()),
  n Nullable(String) TTL day + INTERVAL 1 DAY, index Enum8('a' = 1), INDEX i n TYPE bloom_filter GRANULARITY 1,
  PROJECTION p (SELECT id ORDER BY day)) ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(day) PRIMARY KEY (id) ORDER BY (id);
CREATE TABLE db.all ON CLUSTER main AS db.t ENGINE = Distributed(main, db, t, rand());
CREATE MATERIALIZED VIEW mv TO db.t AS SELECT id FROM db.all;

-- case: Snowflake's GET_DDL relies on the schema that it last created
-- dialect: snowflake
-- gives: DB.RAW.T(ID, mail) key(ID); DB.RAW.C(ID, mail) key(ID); DB.RAW.V(ID)
-- comments: orders | who | who
create or replace database DB;
create or replace schema RAW;
create or replace TRANSIENT TABLE t cluster by (id)(id NUMBER(38,0) NOT NULL autoincrement start 1 increment 1 noorder,
  "mail" VARCHAR(9) COLLATE 'en-ci' WITH MASKING POLICY p.q USING (id) WITH TAG (a='b') COMMENT 'who', // it's masked
  constraint PK primary key (ID) rely)COMMENT='orders';
create table c clone t;
create procedure p() returns int language sql as begin create table made (a int); return 1; end;
create or replace secure view v(ID) as select id from t;

-- case: BigQuery's paths, options and unenforced keys
-- dialect: bigquery
-- gives: my-project.sales.t(id, tags, at) key(id)
-- comments: orders | the id
-- partition: at
CREATE TABLE `my-project.sales.t` (id INT64 NOT NULL OPTIONS(description="the id"),
  tags ARRAY<STRUCT<k STRING OPTIONS(description="x"), v ARRAY<INT64>>>, `at` TIMESTAMP DEFAULT CURRENT_TIMESTAMP(),
  PRIMARY KEY (id) NOT ENFORCED) PARTITION BY DATE(`at`) CLUSTER BY id OPTIONS(description="""orders""", labels=[("a", "b")]);

-- case: Redshift's encodings
-- dialect: redshift
-- gives: s.t(id, name) key(id)
-- identity: id
CREATE TABLE IF NOT EXISTS s.t (id BIGINT NOT NULL DEFAULT "identity"(1, 0, '1,1'::text) ENCODE az64 distkey,
  "Name" VARCHAR(9) ENCODE lzo COLLATE case_sensitive, PRIMARY KEY (id)) DISTSTYLE KEY COMPOUND SORTKEY (id);

-- case: Trino names its partitions in properties
-- dialect: trino
-- gives: hive.s.t(a, b, ds)
-- partition: b, ds
CREATE TABLE hive.s.t (a row(x integer), b timestamp(3) with time zone, ds varchar) WITH (partitioned_by = ARRAY['b','ds'], format = 'ORC')

-- case: SSMS writes batches, guards and extended properties
-- dialect: tsql
-- gives: Shop.dbo.Order Lines(Id, Qty, Twice, Code) key(Id); Shop.dbo.V(Total)
-- defaults: ((1))
-- comments: How many | How many
-- types: int | decimal(9, 2) | - | nvarchar(max) | decimal(9, 2)
USE [Shop]
GO
IF NOT EXISTS (SELECT * FROM sys.objects WHERE name = N'Order Lines')
BEGIN
CREATE TABLE [dbo].[Order Lines]([Id] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL, [Qty] [decimal](9, 2) NULL, [Twice] AS ([Qty]*(2)) PERSISTED,
 CONSTRAINT [PK] PRIMARY KEY CLUSTERED ([Id] ASC)WITH (PAD_INDEX = OFF, IGNORE_DUP_KEY = OFF) ON [PRIMARY]) ON [PRIMARY]
END
GO
CREATE PROCEDURE p AS
CREATE TABLE made (a int);
DROP TABLE [Order Lines]
GO
ALTER TABLE [dbo].[Order Lines] ADD CONSTRAINT [DF] DEFAULT ((1)) FOR [Qty]
ALTER TABLE [Order Lines] ADD Code nvarchar(max) NULL, Gone int
ALTER TABLE [Order Lines] DROP COLUMN Gone
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'How many', @level0type=N'SCHEMA',@level0name=N'dbo', @level1type=N'TABLE',@level1name=N'Order Lines', @level2type=N'COLUMN',@level2name=N'Qty'
GO
IF OBJECT_ID(N'V') IS NULL
EXEC dbo.sp_executesql @statement = N'CREATE VIEW [dbo].[V] AS SELECT Total = Qty FROM [Order Lines] WHERE Code = ''a'''
GO

-- case: Oracle's DBMS_METADATA and SQL*Plus
-- dialect: oracle
-- gives: HR.T(ID, AT, N, V) key(ID) key(N)
-- not_null: ID, N
-- identity: ID
REM it's a script
SET DEFINE OFF
  CREATE TABLE "HR"."T" ("ID" NUMBER(*,0) GENERATED BY DEFAULT ON NULL AS IDENTITY MINVALUE 1 MAXVALUE 999 INCREMENT BY 1 START WITH 1 CACHE 20 NOORDER NOCYCLE NOKEEP NOSCALE NOT NULL ENABLE,
  "AT" TIMESTAMP (6) WITH LOCAL TIME ZONE DEFAULT systimestamp, n VARCHAR2(9 BYTE) COLLATE "USING_NLS_COMP", v AS (id * 2) VIRTUAL,
  CONSTRAINT "PK" PRIMARY KEY ("ID") USING INDEX PCTFREE 10 STORAGE(INITIAL 65536) TABLESPACE "USERS" ENABLE) SEGMENT CREATION IMMEDIATE
/
CREATE OR REPLACE EDITIONABLE TRIGGER g BEFORE INSERT ON t BEGIN :new.n := q'[it's]'; END;
/
ALTER TABLE "HR"."T" MODIFY ("N" CONSTRAINT "NN" NOT NULL ENABLE);
ALTER TABLE hr.t ADD (CONSTRAINT u UNIQUE (n));

-- case: T-SQL makes tables with SELECT INTO
-- dialect: tsql
-- gives: t(a, b); u(b)
CREATE TABLE t (a int, b int,)
SELECT b INTO u FROM t

-- case: an escaped quote in the other style cannot hide a table
-- dialect: mysql
-- gives: t(a)
-- unreadable: 2
CREATE TABLE t (a text);
INSERT INTO t VALUES ('C:\');
CREATE TABLE u (a text);
INSERT INTO u VALUES ('D:\');

-- case: DuckDB's own types are spelled out, so that a table stands alone
-- dialect: duckdb
-- gives: t(m)
-- types: ENUM ('ok', 'sad')[]
CREATE TYPE mood AS ENUM ('ok', 'sad');
CREATE TABLE t (m mood[]);

-- case: bare names may hold vowel signs, and a temporary table that cannot be read is no loss
-- dialect: mysql
-- gives: t(नाम)
CREATE TABLE t (नाम text);
CREATE TEMPORARY TABLE u LIKE elsewhere;

-- case: a Beeline session, with its prompts and its centred heading
-- dialect: hive
-- gives: a(id); b(id)
0: jdbc:hive2://warehouse:10000> show create table a;
+--------------------------------+
|         createtab_stmt         |
+--------------------------------+
| CREATE TABLE `a`(`id` bigint)  |
+--------------------------------+
1 row selected (0.1 seconds)
0: jdbc:hive2://warehouse:10000> show create table b;
+--------------------------------+
|         createtab_stmt         |
+--------------------------------+
| CREATE TABLE `b`(`id` bigint)  |
+--------------------------------+

-- case: a hybrid table's index is no column, though a column may have its name
-- dialect: snowflake
-- gives: H(A, INDEX) key(A)
create or replace hybrid table h (a int primary key, index number(9), index by_a (a));

-- case: a view's column named by a string
-- dialect: tsql
-- gives: t(a); v(Net total)
CREATE TABLE t (a int)
GO
CREATE VIEW v AS SELECT 'Net total' = a FROM t

-- case: a stray quote in each of two tables costs only those two
-- dialect: mysql
-- gives: t1(a); t3(c); t5(e)
-- unreadable: 2, 4
CREATE TABLE t1 (a int COMMENT 'fine');
CREATE TABLE t2 (b int COMMENT 'the user's name');
CREATE TABLE t3 (c int COMMENT 'fine');
CREATE TABLE t4 (d int COMMENT 'the users' names', x int);
CREATE TABLE t5 (e int COMMENT 'fine');

-- case: stray quotes in table comments, among tables that have no other quotes
-- dialect: hive
-- gives: t1(a); t3(c); t5(e)
-- unreadable: 2, 4
CREATE TABLE t1 (a int);
CREATE TABLE t2 (b int) COMMENT '用户'表';
CREATE TABLE t3 (c int);
CREATE TABLE t4 (d int) COMMENT 'it's';
CREATE TABLE t5 (e int);

-- case: two stray quotes in one table do not hide the columns between them
-- dialect: mysql
-- gives: v(a)
-- unreadable: 1, 4
CREATE TABLE t (a int COMMENT 'it's',
  b int,
  c int COMMENT 'it's', d int);
CREATE TABLE u (a int COMMENT 'it's', b int, c int COMMENT 'it's', d int);
CREATE TABLE v (a int);

-- case: stray quotes in COMMENT ON hide no table
-- dialect: postgres
-- gives: t(a); u(b); v(c)
-- unreadable: 2, 4
CREATE TABLE t (a int);
COMMENT ON TABLE t IS 'the user's rows';
CREATE TABLE u (b int);
COMMENT ON TABLE u IS 'the user's rows';
CREATE TABLE v (c int);

-- case: a comment that quotes a definition is only a comment
-- dialect: mysql
-- gives: t(a)
CREATE TABLE t (a int COMMENT 'it''s made by;
CREATE TABLE x (b int);
');

-- case: SQL Server needs no comma between the last column and a key
-- dialect: tsql
-- gives: t(a, b) key(a); u(c, d) key(c)
CREATE TABLE t (a int NOT NULL, b int CONSTRAINT pk_t PRIMARY KEY CLUSTERED (a));
CREATE TABLE u (c int PRIMARY KEY NONCLUSTERED, d int);
