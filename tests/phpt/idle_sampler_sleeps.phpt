--TEST--
The sampler of an idle worker is never woken, and a forked child starts one of its own
--FILE--
<?php
require __DIR__ . '/native.inc';
echo queen_monitor_configure(json_encode([
    'interface' => QUEEN_MONITOR_INTERFACE,
    'application' => 'test',
    'folder' => folder(),
    'store' => ['driver' => 'sqlite', 'path' => folder() . '/monitor.sqlite'],
    'profiling' => ['samples_per_second' => 500],
]));
$wakes = function (): int {
    [$sampler] = array_values(array_filter(threads(), fn ($thread) => @file_get_contents("{$thread}/comm") === "queen-sampler\n"));
    preg_match('/^voluntary_ctxt_switches:\s*(\d+)/m', file_get_contents("{$sampler}/status"), $count);

    return (int) $count[1];
};
$wakesInASecond = function () use ($wakes): int {
    $before = $wakes();
    sleep(1);

    return $wakes() - $before;
};

start('Parent');
usleep(100_000);
echo $wakesInASecond() > 20 ? "woken in a job\n" : "asleep in a job\n";
echo ending(inChild(function () {
    start('Child');
    usleep(300_000);
    finish();
})), "\n";
finish();
waitUntil(fn () => $wakesInASecond() === 0);
echo $wakesInASecond(), " wakes while idle\n";
ask('jobs');
foreach (['Parent', 'Child'] as $class) {
    $profile = json_decode(queen_monitor_ask(json_encode(['ask' => 'profile', 'class' => $class]))[1], true);
    echo "{$class}: {$profile['spots'][0]['function']}\n";
}
?>
--EXPECT--
woken in a job
exit 0
0 wakes while idle
Parent: sleep
Child: usleep
