<?php

declare(strict_types=1);

// The same work in turn unprofiled, under our sampler and under Excimer.

require __DIR__ . '/worker.php';

// A whole run's time varies by several per cent on a shared machine. So the loop adds up its own pauses, in per cent.
$work = static fn(): float => deep(40, static function (): float {
    for ($began = hrtime(true), $before = $began, $paused = 0; ($before - $began) < 500_000_000; $before = $now) {
        $now = hrtime(true);
        $paused += ($now - $before) > 2000 ? $now - $before : 0;
    }

    return (100 * $paused) / ($before - $began);
});
$ways = [
    'none' => $work,
    'ours' => static fn(): float => attempt('Computes', $work),
    'excimer' => static fn(): float => [excimer(), $work()][1],
];
$sampler = static fn(string $file): string => file_get_contents(
    dirname(current(array_filter(
        glob('/proc/self/task/*/comm'),
        static fn($name) => file_get_contents($name) === "queen-sampler\n",
    )))
        . "/{$file}",
);

$pauses = [];
for ($round = 0; $round < 41; $round++) {
    foreach ($ways as $way => $run) {
        // Until the sampler is asleep, so that it costs the others nothing.
        usleep(420_000);
        $pauses[$way][] = $run();
    }
}

$results = [];
foreach (['ours', 'excimer'] as $way) {
    $added = array_map(static fn($own, $none) => $own - $none, $pauses[$way], $pauses['none']);
    sort($added);
    // The median's standard error, from the ranks on either side of it.
    [$middle, $reach] = [intdiv(count($added), 2), (int) round(sqrt(count($added)) / 2)];
    $results[$way] = [$added[$middle], ($added[$middle + $reach] - $added[$middle - $reach]) / 2];
}

[$used, $began] = [(int) $sampler('schedstat'), hrtime(true)];
attempt('Computes', static fn() => array_map($work, range(1, 20)));
$results['thread_percent'] = (100 * ((int) $sampler('schedstat') - $used)) / (hrtime(true) - $began);

sleep(1);
$wakes = (int) explode(' ', $sampler('schedstat'))[2];
sleep(10);
echo json_encode([...$results, 'idle_wakes' => (int) explode(' ', $sampler('schedstat'))[2] - $wakes]);
