--TEST--
While the flush thread is stuck in an SQLite transaction, a job forks and the journal rolls
--FILE--
<?php
require __DIR__ . '/native.inc';
configure();
ask('jobs');
inProcess(<<<'PHP'
    configure();
    queen_monitor_worker_started('{}');
    waitUntil(fn () => file_exists(folder() . '/syncing') || clearstatcache());
    pcntl_alarm(30);
    echo ending(inChild(fn () => 0)), "\n";
    runJobs(str_repeat('Long', 40), 30_000);
    var_dump(count(glob(folder() . '/spool-*/*.journal')) > 1);
    unlink(folder() . '/syncing');
    PHP, faultyDisk('the first sync stalls'));
echo ask('jobs')['totals']['processed'], "\n";
echo (new PDO('sqlite:' . folder() . '/monitor.sqlite'))->query('pragma integrity_check')->fetchColumn();
?>
--EXPECT--
exit 0
bool(true)
30000
ok
