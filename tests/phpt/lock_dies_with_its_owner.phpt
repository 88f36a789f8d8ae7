--TEST--
A killed worker's attempt is a crash although its child lives on, and a living worker's is not
--FILE--
<?php
require __DIR__ . '/native.inc';
configure();
$worker = inChild(function () {
    start('Killed');
    $orphan = inChild(function () {
        touch(folder() . '/forked');
        waitUntil(fn () => !file_exists(folder() . '/forked') || clearstatcache());
    });
    waitUntil(fn () => file_exists(folder() . '/forked'));
    posix_kill(getmypid(), SIGKILL);
});
echo ending($worker), "\n";
start('Alive');
showCounts();
unlink(folder() . '/forked');
finish();
showCounts();
?>
--EXPECT--
signal 9
Killed: 0 processed, 1 crashed
Alive: 1 processed, 0 crashed
Killed: 0 processed, 1 crashed
