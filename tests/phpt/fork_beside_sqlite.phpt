--TEST--
A job that forks during a flush never hands its child an open SQLite file
--FILE--
<?php
require __DIR__ . '/native.inc';
configure();
ask('jobs');
// Another process keeps the file locked, so the flush thread stays inside SQLite nearly all the time.
$holder = proc_open(
    [PHP_BINARY, '-n', '-r', '$d = new PDO("sqlite:$argv[1]"); $d->exec("begin exclusive"); echo "held\n"; fgets(STDIN);', folder() . '/monitor.sqlite'],
    [['pipe', 'r'], ['pipe', 'w']],
    $pipes,
);
fgets($pipes[1]);
start('Forker');
waitUntil(fn () => openFiles('/monitor\.sqlite/'));

$endings = array_map(fn () => ending(inChild(fn () => count(openFiles('/monitor\.sqlite/')))), range(1, 25));
echo implode(', ', array_unique($endings)), "\n";
fclose($pipes[0]);
proc_close($holder);
finish();
queen_monitor_worker_stopping(false);
showCounts();
?>
--EXPECT--
exit 0
Forker: 1 processed, 0 crashed
