--TEST--
A panic stops at the boundary
--FILE--
<?php
require __DIR__ . '/native.inc';
$root = dirname(__DIR__, 2);
$tests = escapeshellarg(folder() . '/boundary');
exec("rustc --edition 2024 --test -o {$tests} " . escapeshellarg("{$root}/crates/extension/src/boundary.rs") . " 2>&1 && {$tests}", $output);
echo substr(implode('', preg_grep('/^test result/', $output)), 0, 25), "\n";
var_dump(str_contains(file_get_contents("{$root}/Cargo.toml"), 'panic = "abort"'));
?>
--EXPECT--
test result: ok. 1 passed
bool(false)
