<?php

declare(strict_types=1);

// Retrying 100,000 failed jobs to Redis beside `queue:retry all`, and the Failed jobs page at a million rows.
// Each row is a copy of a real failure, of about 8 KB. FAILED_ROWS and RETRIED_ROWS change the numbers.

use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

/** One row in four is of a second class. */
function fill(App $app, int $rows): void
{
    $app->run('DB::table("failed_jobs")->truncate(); app("redis")->flushdb()');
    $app->run('App\Acting\Deliver::dispatch(); App\Acting\Refund::dispatch(2, "Refund was refused")');
    $app->work();
    for ($done = 2; $done < $rows; $done += 100_000) {
        $count = min(100_000, $rows - $done);
        $app->run(<<<PHP
            DB::statement("with recursive copies (n) as (select 1 union all select n + 1 from copies where n < {$count})
                insert into failed_jobs (uuid, connection, queue, payload, exception, failed_at)
                select substr(uuid, 1, 24) || ({$done} + n + 100000000000), connection, queue, payload, exception, failed_at
                from copies join failed_jobs on id = case when n % 4 = 0 then 2 else 1 end order by n")
            PHP);
    }
}

/** @return array{float, float} Seconds, and the most megabytes that PHP held. */
function retry(App $app, int $rows, string ...$command): array
{
    fill($app, $rows);
    $started = hrtime(true);
    $app->start(...$command)->wait(3600)->succeeded();
    $figures = [(hrtime(true) - $started) / 1e9, (int) $app->read('storage/peak') / 1e6];

    return $app->run('return Queue::size()') === $rows ? $figures : throw new RuntimeException('Jobs were missed.');
}

[$retried, $listed] = [(int) (getenv('RETRIED_ROWS') ?: 100_000), (int) (getenv('FAILED_ROWS') ?: 1_000_000)];
foreach (['SQLite', 'PostgreSQL'] as $database) {
    $app = new App(Services::redisQueueEnv());
    if ($database === 'PostgreSQL') {
        $app->env(['SHARED_DB_URL' => Services::historyEnv('postgres')['SHARED_DB_URL'], 'DB_CONNECTION' => 'shared']);
        array_map(unlink(...), glob("{$app->path}/database/migrations/*"));
        array_map($app->artisan(...), ['make:queue-failed-table', 'make:cache-table', 'migrate']);
    }
    $app->write(
        'routes/console.php',
        '<?php register_shutdown_function(fn () => file_put_contents(storage_path("peak"), memory_get_peak_usage()));',
    );

    [, $fewMegabytes] = retry($app, intdiv($retried, 20), 'queen:retry', '--all', '--force');
    [$ours, $megabytes] = retry($app, $retried, 'queen:retry', '--all', '--force');
    [$theirs, $theirMegabytes] = retry($app, $retried, 'queue:retry', 'all');
    printf("%s, %s failed jobs\n", $database, number_format($retried));
    printf(
        "  queen:retry --all  %6.1f s  %5.1f MB (%.1f MB for a twentieth of them)\n",
        $ours,
        $megabytes,
        $fewMegabytes,
    );
    printf(
        "  queue:retry all    %6.1f s  %5.1f MB; ours takes %.2fx the time\n",
        $theirs,
        $theirMegabytes,
        $ours / $theirs,
    );

    fill($app, $listed);
    $app->run('DB::statement("analyze")');
    $visitor = new Visitor($app->serve());
    printf(
        "%s, the first page at %s rows: median of 7, and as a ratio to the Tags page\n",
        $database,
        number_format($listed),
    );
    $time = static fn(string $path): float => collect(range(1, 7))->map(static function () use (
        $visitor,
        $path,
    ): float {
        $started = hrtime(true);
        $visitor->get($path);

        return (hrtime(true) - $started) / 1e6;
    })->median();
    $plain = $time('/queen/tags');
    foreach ([
        '',
        'class=Refund',
        'message=was+refused',
        'queue=default&since=1h',
        'message=nothing+like+it',
    ] as $query) {
        $milliseconds = $time("/queen/failed?{$query}");
        printf(
            "  %-26s %5.0f ms %6.1fx  %s\n",
            $query ?: 'no filter',
            $milliseconds,
            $milliseconds / $plain,
            $visitor->text('#failed h2'),
        );
    }
    $app->run('DB::table("failed_jobs")->truncate(); DB::statement("vacuum")');
    Process::killAll();
}
