-- A name that is a path, without the folders that it lies in. A hash of those keeps two such names apart. A tagger's seed stays with its own folder.
CREATE OR REPLACE FUNCTION caravan_without_folders AS (name) ->
    if(match(name, '^(/|~/)'),
        concat('.../', lower(left(hex(SHA256(toString(name))), 8)), '/', extract(toString(name), '([^/]*(?:/seed-\\d+)?)/*$')),
        toString(name));

-- Settings in JSON, without the texts that are secrets by their key, or are addresses or paths.
CREATE OR REPLACE FUNCTION caravan_without_secrets AS (json) ->
    replaceRegexpAll(
        replaceRegexpAll(json, '(?i)("[\\w-]*(?:key|secret|password|auth|credential|token|cookie|user)[\\w-]*"\\s*:\\s*)"(?:[^"\\\\]|\\\\.)*"', '\\1"left out"'),
        '([:,\\[]\\s*)"(?:\\w+://|~?/[^\\s"/]+/)(?:[^"\\\\]|\\\\.)*"', '\\1"left out"');

-- An error's text may name a path or a server.
CREATE OR REPLACE FUNCTION caravan_without_cause AS (error) -> if(error = '', '', 'it failed in the store that this was exported from');
