--TEST--
A forked child starts its own counts, and neither ends nor publishes its parent's attempt
--FILE--
<?php
require __DIR__ . '/native.inc';
// Not SQLite, which a child may have to do without: see fork_beside_sqlite.
configure(redisStore());
start('Parent');
echo ending(inChild(finish(...))), "\n";
echo ending(inChild(function () {
    start('Child');
    finish();

    return count(threads());
})), "\n";
finish();
showCounts();
?>
--EXPECT--
exit 0
exit 1
Child: 1 processed, 0 crashed
Parent: 1 processed, 0 crashed
