--TEST--
Under ulimit -f no write of ours ends the process, every attempt is counted, and the application's own write still does
--FILE--
<?php
require __DIR__ . '/native.inc';
inProcess(<<<'PHP'
    configure();
    echo ending(inChild(function () {
        posix_setrlimit(POSIX_RLIMIT_CORE, 0, 0);
        posix_setrlimit(POSIX_RLIMIT_FSIZE, 64 << 10, 64 << 10);
        runJobs('Job', 5000);
        queen_monitor_worker_stopping(false);
        // So many classes fit neither one state file nor the SQLite file, which PHP's own thread then writes.
        array_map(fn ($class) => runJobs(md5($class), 1), range(1, 1500));
        $answers = array_map(fn () => queen_monitor_ask('{"ask":"refresh"}')[1], [1, 2]);
        var_dump(str_contains($answers[1], 'raise its ulimit -f'));
        queen_monitor_worker_stopping(false);
        echo "still running\n";
        file_put_contents(folder() . '/own', str_repeat('x', 65 << 10));
    })) === 'signal ' . SIGXFSZ ? "ended by its own write\n" : "not ended\n";
    PHP);
configure();
echo ask('jobs')['totals']['processed'], "\n";
echo (new PDO('sqlite:' . folder() . '/monitor.sqlite'))->query('pragma integrity_check')->fetchColumn();
?>
--EXPECT--
bool(true)
still running
ended by its own write
6500
ok
