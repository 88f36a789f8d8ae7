<?php

declare(strict_types=1);

// The main figures of this checkout beside those of the last release. The two take turns, so both meet the same noise.

use Tests\Counting\Jobs;
use Tests\Dashboard\Visitor;
use Tests\Metrics\Scrape;
use Tests\Support\App;
use Tests\Support\Build;
use Tests\Support\Process;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const WORST_RATIO = 1.1;

$rounds = max(1, (int) (getenv('BENCH_ROUNDS') ?: 7));
$part = static fn(string $file): string => "(require '" . __DIR__ . "/{$file}.php')";
$deploy = static fn(array $env): array => array_map(
    static fn(Build $build) => new App([...$env, ...Scrape::ENV, 'APP_DEBUG' => 'false'], $build),
    [Build::Last, Build::Current],
);
$milliseconds = static function (callable $work): float {
    $start = hrtime(true);
    $work();

    return (hrtime(true) - $start) / 1e6;
};

$misses = [];
/** `$measure` gets 0 for the release and 1 for this checkout. The first turn of each only warms up. */
$compare = static function (string $what, string $unit, callable $measure) use ($rounds, &$misses): void {
    $turns = collect(range(0, $rounds))->map(static fn() => array_map($measure, [0, 1]))->slice(1);
    $ratio = $turns->map(static fn(array $turn) => $turn[1] / $turn[0])->median();
    $mark = $ratio > WORST_RATIO ? '  MISSED' : '';
    printf("%-50s%9.1f%9.1f %-3s%7.2f%s\n", $what, $turns->median(0), $turns->median(1), $unit, $ratio, $mark);
    $misses = $mark === '' ? $misses : [...$misses, $what];
};

printf("%-50s%9s%9s    %7s\n", "Median of {$rounds} turns", 'release', 'now', 'ratio');

$apps = [$deploy(Services::redisQueueEnv())[0], $deploy(Services::redisQueueEnv())[1]];
array_map(static fn(App $app) => Jobs::write($app, 'Invoice', ''), $apps);
$compare('Added to a job', 'us', static fn(int $side) => $apps[$side]->run("return {$part('release/job')}"));
$compare('Added to a dispatch', 'us', static function (int $side) use ($apps, $part): float {
    $times = $apps[$side]->run("return {$part('dispatch/times')}(21)")['up to the send'];

    return collect($times['monitored'])->median() - collect($times['plain'])->median();
});

foreach (array_keys(Services::stores()) as $store) {
    $apps = [$deploy(Services::storeEnv($store))[0], $deploy(Services::storeEnv($store))[1]];
    $record = static fn(int $side) => $apps[$side]->run("return {$part('release/record')}(20_000, 40, 5)");
    $compare("Publish and fold 20,000 attempts, {$store}", 'ms', $record);
}

$withoutHistory = ['QUEEN_MONITOR_HISTORY' => 'false'];
$apps = [$deploy($withoutHistory)[0], $deploy($withoutHistory)[1]];
$record = static fn(int $side) => $apps[$side]->run("return {$part('release/record')}(20_000, 40, 5)");
$compare('The same on sqlite, with the history off', 'ms', $record);

// Each build fills its own store with 1,000 series, for as long as it keeps them.
$apps = $deploy([]);
foreach ([Build::Last, Build::Current] as $side => $build) {
    mkdir($folder = "{$apps[$side]->path}/storage/queen-monitor");
    $example = basename(glob($build->root() . '/crates/monitor/examples/seed_*.rs')[0], '.rs');
    $seed = ['cargo', 'run', '-q', '--release', '--locked', '-p', 'queen-monitor-core', '--example', $example, '--'];
    Process::run([...$seed, "{$folder}/monitor.sqlite", 200, 5], $build->root(), seconds: 1800)->succeeded();
}
foreach (['jobs --window=1h', 'jobs --window=7d', 'failures --window=24h'] as $command) {
    $report = static fn(int $side) => $apps[$side]->json(...explode(' ', "queen:{$command}"));
    $compare("queen:{$command}, 1,000 series", 'ms', static fn(int $side) => $milliseconds(
        static fn() => $report($side),
    ));
}

array_map(static fn(App $app) => $app->start('queue:work'), $apps);
$sites = array_map(static fn(App $app) => $app->serve(), $apps);
$scrape = static function (string $site): string {
    $answer = new Scrape($site);

    return $answer->status === 200 ? $answer->body : throw new RuntimeException($answer->body);
};
$compare('Scrape, 1,000 series', 'ms', static fn(int $side) => $milliseconds(static fn() => $scrape($sites[$side])));

$uncachedPage = static function (int $side, string $page) use ($apps, $sites, $milliseconds): float {
    (new PDO("sqlite:{$apps[$side]->path}/database/database.sqlite"))->exec('DELETE FROM cache');
    $visitor = new Visitor($sites[$side]);
    $time = $milliseconds(static fn() => $visitor->get($page));

    return $visitor->status === 200 && !str_contains($visitor->body, 'data-freshness="unavailable"')
        ? $time
        : throw new RuntimeException("{$page} did not show its numbers: {$apps[$side]->log()}");
};
foreach (['?window=1h', '?window=7d', '/jobs?window=7d', '/failures?window=24h', '/workers', '/health'] as $page) {
    $compare("Page /queen{$page}, uncached", 'ms', static fn(int $side) => $uncachedPage($side, "/queen{$page}"));
}
printf("\nMore than 10%% worse than the release: %s.\n\n", $misses === [] ? 'none' : implode('; ', $misses));

$week = $apps[1]->json('queen:jobs', '--window=7d')['totals']['attempts'];
if ($apps[1]->json('queen:jobs', '--window=30d')['totals']['attempts'] < (2 * $week)) {
    throw new RuntimeException('The store does not hold 30 days.');
}
foreach (['?', '/jobs?', '/jobs/class?name=App%5CJobs%5CChargeCustomer&'] as $page) {
    $time = collect(range(1, $rounds))->map(static fn() => $uncachedPage(1, "/queen{$page}window=30d"))->median();
    printf("Page %s for 30 days, 1,000 series: %.0f ms (aim: under 500)\n", strtok("/queen{$page}", '?'), $time);
}

$bytes = array_map(
    static function (App $app) use ($part, $scrape): int {
        $app->run("return {$part('release/record')}(30_000, 10, 3000, 'tenant-')");

        return strlen($scrape($app->serve()));
    },
    $deploy(['QUEEN_MONITOR_QUEUE_GROUPS' => 'tenant-*']),
);
printf(
    "Scrape of 3,000 tenant queues in one group: %.2f MB (aim: under 1); the release: %.2f MB\n",
    $bytes[1] / 1e6,
    $bytes[0] / 1e6,
);
