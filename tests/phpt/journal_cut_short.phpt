--TEST--
A journal that is cut short ends no worker, its later attempts are counted, and any other SIGBUS does what it did before
--FILE--
<?php
require __DIR__ . '/native.inc';
inProcess(<<<'PHP'
    configure();
    posix_setrlimit(POSIX_RLIMIT_CORE, 0, 0);
    $cut = function (string $class, int $bytes) {
        runJobs('Before', 1000);
        ask('jobs');
        ftruncate(fopen(glob(folder() . '/spool-*/*.journal')[0], 'r+'), $bytes);
        runJobs($class, 1000);
        echo str_contains(queen_monitor_poll(), 'cut a journal short') ? "it says so\n" : "it is silent\n";
        queen_monitor_worker_stopping(true);
        ask('jobs');
    };
    echo ending(inChild(fn () => $cut('AfterEmptied', 0))), "\n";
    echo ending(inChild(fn () => $cut('AfterHalved', 40_000))), "\n";

    echo ending(inChild(function () {
        runJobs('Signalled', 1);
        posix_kill(getmypid(), SIGBUS);
    })) === 'signal ' . SIGBUS ? "another SIGBUS ends it\n" : "another SIGBUS is lost\n";

    echo ending(inChild(function () {
        pcntl_signal(SIGBUS, fn () => print("an earlier handler runs\n"));
        runJobs('Signalled', 1);
        posix_kill(getmypid(), SIGBUS);
        pcntl_signal_dispatch();
    })), "\n";
    PHP);
configure();
showCounts();
?>
--EXPECT--
it says so
exit 0
it says so
exit 0
another SIGBUS ends it
an earlier handler runs
exit 0
AfterEmptied: 1000 processed, 0 crashed
AfterHalved: 1000 processed, 0 crashed
Before: 2000 processed, 0 crashed
Signalled: 2 processed, 0 crashed
