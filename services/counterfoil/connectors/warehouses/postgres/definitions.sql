-- Each relation that the setting counterfoil.only lists, and each view that stands on one: its CREATE, and the
-- statements that put back what a DROP would take with it.
WITH RECURSIVE wanted (oid, is_dependent) AS (
    SELECT unnest(current_setting('counterfoil.only')::oid[]), false
    UNION
    SELECT ev_class, true
    FROM wanted
    JOIN pg_depend ON refobjid = wanted.oid AND refclassid = 'pg_class'::regclass AND classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite r ON r.oid = objid AND r.rulename = '_RETURN' AND ev_class <> wanted.oid
), relation AS (
    SELECT c.oid, nspname, relname, relkind, relowner, relacl, reloptions, relispopulated, is_dependent,
        c.oid::regclass::text AS name, CASE relkind WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'VIEW' END AS noun
    FROM (SELECT oid, bool_or(is_dependent) AS is_dependent FROM wanted GROUP BY oid) w
    JOIN pg_class c ON c.oid = w.oid
    JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND relpersistence <> 't'
), view AS (
    SELECT * FROM relation WHERE relkind IN ('v', 'm')
), privilege AS (
    SELECT view.oid, name, NULL AS attname, (aclexplode(relacl)).*, relowner FROM view
    UNION ALL
    SELECT view.oid, name, attname, (aclexplode(attacl)).*, relowner
    FROM view JOIN pg_attribute ON attrelid = view.oid
), attachment (oid, step, kind, sql, about) AS (
    SELECT relation.oid, 1, 'index', pg_get_indexdef(indexrelid), i.relname::text
    FROM relation JOIN pg_index ON indrelid = relation.oid JOIN pg_class i ON i.oid = indexrelid
    WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND conrelid = indrelid AND contype <> 'f')
    UNION ALL
    SELECT view.oid, 2, 'trigger', pg_get_triggerdef(t.oid), tgname::text
    FROM view JOIN pg_trigger t ON tgrelid = view.oid
    UNION ALL
    SELECT view.oid, 2, 'trigger', rtrim(pg_get_ruledef(r.oid), ';'), rulename::text
    FROM view JOIN pg_rewrite r ON ev_class = view.oid AND rulename <> '_RETURN'
    UNION ALL
    SELECT view.oid, 3, 'comment', CASE WHEN attname IS NULL
        THEN format('COMMENT ON %s %s IS %L', noun, name, description)
        ELSE format('COMMENT ON COLUMN %s.%I IS %L', name, attname, description) END, coalesce(attname::text, '')
    FROM view
    JOIN pg_description ON objoid = view.oid AND classoid = 'pg_class'::regclass
    LEFT JOIN pg_attribute ON (attrelid, attnum) = (view.oid, objsubid)
    UNION ALL
    SELECT view.oid, 3, 'comment',
        format('ALTER VIEW %s ALTER COLUMN %I SET DEFAULT %s', name, attname, pg_get_expr(adbin, adrelid)), attname::text
    FROM view JOIN pg_attrdef ON adrelid = view.oid JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
    UNION ALL
    -- A new view gets its creator's default privileges, which the old one may not have had.
    SELECT DISTINCT view.oid, 4, 'access',
        format('REVOKE ALL ON %s FROM %s', name, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END), ''
    FROM view, pg_default_acl, aclexplode(defaclacl)
    WHERE defaclobjtype = 'r' AND pg_get_userbyid(defaclrole) = current_user AND grantee <> defaclrole
    UNION ALL
    SELECT oid, 5, 'access', format(
        'GRANT %s ON %s TO %s%s',
        string_agg(concat(privilege_type, ' (' || quote_ident(attname) || ')'), ', ' ORDER BY privilege_type), name,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
        CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END
    ), coalesce(attname::text, '')
    FROM privilege WHERE grantee <> relowner GROUP BY oid, name, attname, grantee, is_grantable
    UNION ALL
    SELECT oid, 6, 'access', format('ALTER %s %s OWNER TO %s', noun, name, relowner::regrole), ''
    FROM view WHERE pg_get_userbyid(relowner) <> current_user
), entry (oid, place, sql) AS (
    SELECT attrelid, attnum, concat(
        quote_ident(attname), ' ', format_type(atttypid, atttypmod),
        CASE WHEN attgenerated <> '' THEN ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ') STORED'
             WHEN attidentity <> '' THEN ' GENERATED ALWAYS AS IDENTITY'
             ELSE ' DEFAULT ' || pg_get_expr(adbin, adrelid) END,
        CASE WHEN attnotnull THEN ' NOT NULL' END
    )
    FROM relation JOIN pg_attribute ON attrelid = relation.oid
    LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT conrelid, NULL, format('CONSTRAINT %I %s', conname, pg_get_constraintdef(c.oid))
    FROM relation JOIN pg_constraint c ON conrelid = relation.oid
    WHERE contype IN ('p', 'u', 'f', 'c', 'x') AND conparentid = 0
)
SELECT oid, nspname::text, relname::text, relkind::text, is_dependent,
    CASE WHEN relkind IN ('v', 'm') THEN concat(
        'CREATE ', noun, ' ', name, ' WITH (' || array_to_string(reloptions, ', ') || ')',
        ' AS ', rtrim(pg_get_viewdef(oid), ';'), CASE WHEN NOT relispopulated THEN ' WITH NO DATA' END
    ) ELSE format('CREATE TABLE %s (%s)', name, entries) END,
    attachments
FROM relation
LEFT JOIN (
    SELECT oid, string_agg(sql, ', ' ORDER BY place, sql COLLATE "C") AS entries FROM entry GROUP BY oid
) listed USING (oid)
LEFT JOIN (
    SELECT oid, json_agg(json_build_array(kind, sql, about) ORDER BY step, sql COLLATE "C") AS attachments
    FROM attachment GROUP BY oid
) attached USING (oid)
ORDER BY name COLLATE "C"
