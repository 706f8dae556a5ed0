-- The statements that pg_dump would write for tables and views. Unlike pg_dump, this needs no right to read them.
-- The setting counterfoil.only lists the names that are wanted, or is empty for all. Their parents come too, because
-- a partition that is read without its table would not be known to share that table's masks.
WITH RECURSIVE wanted (oid) AS (
    SELECT oid FROM pg_class WHERE lower(relname) = ANY (nullif(current_setting('counterfoil.only'), '')::text[])
    UNION
    SELECT inhparent FROM pg_inherits JOIN wanted ON wanted.oid = inhrelid
), relation AS (
    SELECT c.oid, c.relkind IN ('v', 'm') AS is_view, format('%I.%I', n.nspname, c.relname) AS name
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
        AND (current_setting('counterfoil.only') = '' OR c.oid IN (SELECT oid FROM wanted))
), statement AS (
    SELECT CASE WHEN is_view THEN 4 ELSE 1 END AS step, name, concat(
        'CREATE ', CASE WHEN is_view THEN 'VIEW ' ELSE 'TABLE ' END, name, ' (', columns.list, ')',
        ' PARTITION BY ' || pg_get_partkeydef(oid),
        CASE WHEN is_view THEN ' AS ' || pg_get_viewdef(oid) END
    ) AS sql
    FROM relation, LATERAL (
        SELECT string_agg(concat(
            quote_ident(attname), ' ', format_type(atttypid, atttypmod),
            CASE WHEN attgenerated <> '' THEN ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ')'
                 WHEN attidentity <> '' THEN ' GENERATED ALWAYS AS IDENTITY'
                 ELSE ' DEFAULT ' || pg_get_expr(adbin, adrelid) END,
            CASE WHEN attnotnull THEN ' NOT NULL' END,
            ' COMMENT ' || quote_literal(col_description(attrelid, attnum))
        ), ', ' ORDER BY attnum) AS list
        FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
        WHERE attrelid = relation.oid AND attnum > 0 AND NOT attisdropped
    ) columns
    WHERE columns.list IS NOT NULL
    UNION ALL
    SELECT 2, conname, format('ALTER TABLE %s ADD %s', name, pg_get_constraintdef(c.oid))
    FROM relation JOIN pg_constraint c ON conrelid = relation.oid
    WHERE contype IN ('p', 'u') OR (contype = 'f' AND conparentid = 0)
    UNION ALL
    SELECT 5, indexrelid::regclass::text, pg_get_indexdef(indexrelid)
    FROM relation JOIN pg_index ON indrelid = relation.oid
    WHERE indisunique AND indisvalid AND NOT indisprimary
    UNION ALL
    SELECT 6, name, format('COMMENT ON TABLE %s IS %L', name, obj_description(oid, 'pg_class'))
    FROM relation
    WHERE obj_description(oid, 'pg_class') IS NOT NULL
    UNION ALL
    SELECT 7, heir.name, format('ALTER TABLE %s INHERIT %s', heir.name, parent.name)
    FROM pg_inherits JOIN relation heir ON heir.oid = inhrelid JOIN relation parent ON parent.oid = inhparent
)
SELECT sql FROM statement ORDER BY step, name COLLATE "C"
