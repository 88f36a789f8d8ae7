<?php

declare(strict_types=1);

// How long each page takes over HTTP with 1,000 series and a full month of data, with and without the report cache.
// The baseline is an empty route of the same application, asked in turn with the pages.

use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const ROUNDS = 9;

const TARGET_MS = 300;

$app = new App(['APP_DEBUG' => 'false']);
$app->write('routes/web.php', '<?php Route::get("/empty", fn () => getmypid());');
mkdir("{$app->path}/storage/queen-monitor", recursive: true);
$seed = ['cargo', 'run', '-q', '--release', '--locked', '-p', 'queen-monitor-core', '--example', 'seed_month', '--'];
$seed = [...$seed, "{$app->path}/storage/queen-monitor/monitor.sqlite", 200, 5];
Process::run($seed, Testbed::root(), seconds: 1800)->succeeded();

$app->start('queue:work');
$classes = $app->json('queen:jobs', '--window=30d')['classes'];
printf("%s series, %s attempts in the month\n\n", ...array_map(number_format(...), [
    count(array_merge(...array_column($classes, 'queues'))),
    array_sum(array_column($classes, 'attempts')),
]));

$visitor = new Visitor($app->serve());
$pages = ['/empty', '/queen/tags', '/queen/workers', '/queen/health'];
$pages[] = $visitor->get('/queen/failures')->attribute('a.id', 'href');
foreach (['?', '/jobs?', '/jobs/class?name=App%5CJobs%5CChargeCustomer&', '/failures?'] as $page) {
    foreach (['1h', '6h', '24h', '7d', '30d'] as $window) {
        $pages[] = "/queen{$page}window={$window}";
    }
}

$database = new PDO("sqlite:{$app->path}/database/database.sqlite");
$server = $visitor->get('/empty')->body;
// User and system time, which Linux gives in ticks of 10 ms. A busy machine stretches it far less than the clock.
$serverCpuMs = static fn(): int => 10
* array_sum(array_slice(explode(' ', file_get_contents("/proc/{$server}/stat")), 13, 2));
$times = [];
for ($round = 0; $round < ROUNDS; $round++) {
    foreach ($pages as $page) {
        $database->exec('DELETE FROM cache');
        foreach (['uncached', 'cached'] as $kind) {
            [$cpuBefore, $started] = [$serverCpuMs(), hrtime(true)];
            $visitor->get($page);
            $times[$page][$kind][] = (hrtime(true) - $started) / 1e6;
            $times[$page]["{$kind} CPU"][] = $serverCpuMs() - $cpuBefore;
            if ($visitor->status !== 200 || str_contains($visitor->body, 'data-freshness="unavailable"')) {
                throw new RuntimeException("{$page} did not show its numbers: {$app->log()}");
            }
        }
    }
}

$median = static fn(array $values): float => collect($values)->median();
$columns = array_keys($times['/empty']);
printf("%-32s%14s%14s%14s%14s%16s\n", 'Median of ' . ROUNDS . ', in ms', ...$columns, ...['uncached/empty']);
$slowest = 0.0;
foreach ($times as $page => $samples) {
    $name = rtrim(preg_replace('/(name|id)=[^&]*&?/', '', $page), '?');
    $ratio = $median($samples['uncached']) / $median($times['/empty']['uncached']);
    printf("%-32s%14.0f%14.0f%14.0f%14.0f%15.1fx\n", $name, ...array_map($median, array_values($samples)), ...[$ratio]);
    $slowest = max($slowest, $median($samples['uncached']));
}
printf("\nSlowest page: %.0f ms; the target is under %d ms.\n", $slowest, TARGET_MS);
