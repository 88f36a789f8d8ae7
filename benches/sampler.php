<?php

declare(strict_types=1);

// The sampler beside Excimer, at one rate and on PHP 8.2: are the shares true, and what does a computing job pay?

use Tests\Support\Process;
use Tests\Support\Testbed;

require __DIR__ . '/../tests/e2e/bootstrap.php';

Process::run([Testbed::root() . '/bin/setup', 'excimer'], seconds: 900)->succeeded();
$module = Process::run([Testbed::root() . '/bin/build'], env: ['PHP_VERSION_WANTED' => '8.2'], seconds: 1800);
$measure = static fn(string $part, string ...$prefix): array => json_decode(
    Process::run(
        [
            ...$prefix,
            '/usr/bin/php8.2',
            '-d',
            'extension=' . trim($module->succeeded()->output()),
            '-d',
            'extension=' . glob(dirname(Testbed::libraries()) . '/excimer/usr/lib/php/*/excimer.so')[0],
            __DIR__ . "/sampler/{$part}.php",
            Testbed::folder(),
        ],
        env: ['PHP_INI_SCAN_DIR' => ':'],
        seconds: 900,
    )->succeeded()->output(),
    true,
    flags: JSON_THROW_ON_ERROR,
);

foreach ($measure('truth') as $jobs => $shares) {
    printf("%s, %s samples. Shares in per cent (target: within 2 points):\n", $jobs, number_format($shares['samples']));
    printf("%12s %8s %8s %8s\n", 'part', 'true', 'ours', 'Excimer');
    foreach ($shares['true'] as $part => $share) {
        printf("%12s %8.1f %8.1f %8.1f\n", $part, $share, $shares['ours'][$part], $shares['excimer'][$part]);
    }
}

echo "\nTime that a computing job loses, with the standard error (target: under 0.5%, and no more than Excimer):\n";
foreach (['A core to spare' => [], 'One core' => ['taskset', '--cpu-list', '0']] as $cores => $prefix) {
    $cost = $measure('cost', ...$prefix);
    printf("%16s: ours %+.2f%% ± %.2f, Excimer %+.2f%% ± %.2f\n", $cores, ...$cost['ours'], ...$cost['excimer']);
    printf(
        "%16s  Our thread takes %.2f%% of a core in a job, and woke %d times in 10 idle seconds.\n",
        '',
        $cost['thread_percent'],
        $cost['idle_wakes'],
    );
}
