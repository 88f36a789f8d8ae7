<?php

declare(strict_types=1);

// The same work in turn unprofiled, under our sampler and under Excimer.

require __DIR__ . '/worker.php';

$work = static fn(): int => deep(40, static function (): int {
    for ($began = hrtime(true), $step = 0, $sum = 0; $step < 12_000_000; $step++) {
        $sum = ($sum + $step) % 1009;
    }

    return hrtime(true) - $began;
});
$ways = [
    'none' => $work,
    'ours' => static fn(): int => attempt('Computes', $work),
    'excimer' => static fn(): int => [excimer(), $work()][1],
];
$sampler = static fn(string $file): string => file_get_contents(
    dirname(current(array_filter(
        glob('/proc/self/task/*/comm'),
        static fn($name) => file_get_contents($name) === "queen-sampler\n",
    )))
        . "/{$file}",
);

$times = [];
for ($round = 0; $round < 150; $round++) {
    foreach ($ways as $way => $run) {
        // Until the sampler is asleep, so that it costs the others nothing.
        usleep(420_000);
        $times[$way][] = $run();
    }
}

$results = [];
foreach (['ours', 'excimer'] as $way) {
    $added = array_map(static fn($own, $none) => 100 * (($own / $none) - 1), $times[$way], $times['none']);
    sort($added);
    // The median's standard error, from the ranks on either side of it.
    [$middle, $reach] = [intdiv(count($added), 2), (int) round(sqrt(count($added)) / 2)];
    $results[$way] = [$added[$middle], ($added[$middle + $reach] - $added[$middle - $reach]) / 2];
}

[$used, $began] = [(int) $sampler('schedstat'), hrtime(true)];
attempt('Computes', static fn() => array_map($work, range(1, 100)));
$results['thread_percent'] = (100 * ((int) $sampler('schedstat') - $used)) / (hrtime(true) - $began);

sleep(1);
$wakes = (int) explode(' ', $sampler('schedstat'))[2];
sleep(10);
echo json_encode([...$results, 'idle_wakes' => (int) explode(' ', $sampler('schedstat'))[2] - $wakes]);
