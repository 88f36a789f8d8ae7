<?php

declare(strict_types=1);

namespace Tests\Acting;

use Tests\History\HistoryTestCase;
use Tests\Support\App;
use Tests\Support\Services;

abstract class ActingTestCase extends HistoryTestCase
{
    /** Runs statements in which the fixtures go by their short names. */
    protected static function with(App $app, string $statements): mixed
    {
        return $app->run(
            'foreach (["Deliver", "Refund", "Sealed", "Single", "Exclusive"] as $name) class_exists($name, false) || class_alias("App\\\\Acting\\\\{$name}", $name);'
            . $statements,
        );
    }

    /** Has a real worker fail what these statements dispatch. */
    protected static function failing(App $app, string $statements, string ...$options): App
    {
        self::with($app, $statements);
        $app->work(...$options);

        return $app;
    }

    /** One real failure, and copies of it with the numbers 2 to `$count`. */
    protected static function outage(App $app, int $count): App
    {
        self::failing($app, 'Deliver::dispatch(1)');
        $app->run(<<<PHP
            \$table = fn () => app('queue.failer')->getTable();
            \$first = Arr::except((array) \$table()->first(), 'id');
            foreach (array_chunk(range(2, {$count}), 100) as \$numbers) {
                \$table()->insert(array_map(fn (\$number) => [
                    ...\$first,
                    'uuid' => \$uuid = (string) Str::uuid(),
                    'payload' => strtr(\$first['payload'], [\$first['uuid'] => \$uuid, 'number\\";i:1;' => "number\\\\\\";i:{\$number};"]),
                ], \$numbers));
            }
            PHP);

        return $app;
    }

    /** With the queue, the failed jobs and the batches on a server, in the tables of Laravel's own migrations. */
    protected function appOn(string $server, array $env = []): App
    {
        $app = $this->app([
            ...match ($server) {
                'sqlite' => [],
                'redis', 'phpredis' => Services::redisQueueEnv(),
                default => [
                    'SHARED_DB_URL' => Services::historyEnv($server)['SHARED_DB_URL'],
                    'DB_CONNECTION' => 'shared',
                ],
            },
            ...$env,
        ]);
        $app = in_array($server, ['mariadb', 'phpredis'], true) ? $app->withMoreClients() : $app;
        if (!in_array($server, ['postgres', 'mariadb'], true)) {
            return $app;
        }
        array_map(unlink(...), glob("{$app->path}/database/migrations/*"));
        foreach ([
            'make:queue-table',
            'make:queue-failed-table',
            'make:queue-batches-table',
            'make:cache-table',
            'migrate',
        ] as $command) {
            $app->artisan($command)->succeeded();
        }

        return $app;
    }

    protected static function failedCount(App $app): int
    {
        return $app->run('return count(app("queue.failer")->ids())');
    }

    /** Mends the cause, works the queue off, and gives the numbers of the jobs that ran, in their order. */
    protected static function ran(App $app, string ...$options): array
    {
        $app->write('storage/mended', '')->work(...$options)->succeeded();

        return array_map(intval(...), array_filter(explode("\n", $app->read('storage/ran'))));
    }

    /** A command's JSON, whatever its exit code. */
    protected static function answer(App $app, string ...$arguments): array
    {
        return json_decode($app->artisan(...$arguments, ...['--json'])->output(), true, flags: JSON_THROW_ON_ERROR);
    }

    /** The findings of one kind, as they will be after so many seconds. */
    protected static function findings(App $app, string $kind, int $later = 0): array
    {
        $findings = $app->run(<<<PHP
            Illuminate\\Support\\Carbon::setTestNow(now()->addSeconds({$later}));
            return app(QueenMonitor\\Alerts\\Judge::class)->current(app(QueenMonitor\\Native\\Reports::class))->findings
            PHP);

        return array_values(array_filter($findings, static fn($finding) => $finding['kind'] === $kind));
    }

    protected static function failedNumbers(App $app): array
    {
        return $app->run(
            'return DB::table("failed_jobs")->pluck("payload")->map(fn ($payload) => unserialize(json_decode($payload)->data->command)->number)->sort()->values()',
        );
    }
}
