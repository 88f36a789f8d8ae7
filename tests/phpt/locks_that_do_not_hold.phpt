--TEST--
Where flock does not hold, the folder is named, no living job is a crash, a killed one is, and none counts twice
--FILE--
<?php
require __DIR__ . '/native.inc';
foreach (['flock always succeeds', 'flock is refused'] as $fault) {
    exec('rm -rf ' . escapeshellarg(folder()) . '/*');
    echo "{$fault}\n";
    inProcess(<<<'PHP'
        configure(redisStore());
        start('Alive');
        var_dump(str_contains((string) queen_monitor_poll(), folder() . ' is a poor place for the spool'));
        $work = function () {
            for ($round = 0; $round < 20; $round++) {
                runJobs('Busy', 10);
                start('Busy');
                queen_monitor_ask('{"ask":"refresh"}');
                finish();
            }
        };
        array_map(ending(...), array_map(fn () => inChild($work), range(1, 4)));
        ending(inChild(fn () => start('Killed') . posix_kill(getmypid(), SIGKILL)));
        finish();
        showCounts();
        PHP, faultyDisk($fault));
}
?>
--EXPECT--
flock always succeeds
bool(true)
Alive: 1 processed, 0 crashed
Busy: 880 processed, 0 crashed
Killed: 0 processed, 1 crashed
flock is refused
bool(true)
Alive: 1 processed, 0 crashed
Busy: 880 processed, 0 crashed
Killed: 0 processed, 1 crashed
