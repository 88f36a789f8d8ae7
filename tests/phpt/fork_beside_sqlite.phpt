--TEST--
A child forked inside an SQLite call never uses SQLite, and its attempts are counted all the same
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

$children = [];
while (count($children) < 10) {
    waitUntil(fn () => openFiles('/monitor\.sqlite/'));
    $children[] = inChild(function () use ($pipes) {
        $inheritedTheFile = openFiles('/monitor\.sqlite/') !== [];
        fclose($pipes[0]);
        waitUntil(fn () => file_exists(folder() . '/free') || clearstatcache());
        $isRefused = str_contains(queen_monitor_ask('{"ask":"jobs"}')[1], 'was forked while its parent');
        start('Child');
        finish();

        return $inheritedTheFile ? ($isRefused && threads() === [] ? 1 : 2) : 0;
    });
}
fclose($pipes[0]);
proc_close($holder);
touch(folder() . '/free');
echo implode(', ', array_diff(array_unique(array_map(ending(...), $children)), ['exit 0'])), "\n";
finish();
queen_monitor_worker_stopping(false);
showCounts();
echo (new PDO('sqlite:' . folder() . '/monitor.sqlite'))->query('pragma integrity_check')->fetchColumn();
?>
--EXPECT--
exit 1
Child: 10 processed, 0 crashed
Forker: 1 processed, 0 crashed
ok
