<?php

declare(strict_types=1);

namespace Tests\Sight;

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

abstract class SightTestCase extends TestCase
{
    /** Another copy of the application, with its own storage, on the same database. */
    protected function secondHost(App $first, array $env = []): App
    {
        return $this->app([
            'DB_DATABASE' => "{$first->path}/database/database.sqlite",
            'QUEEN_MONITOR_HOSTNAME' => 'web-2',
            ...$env,
        ]);
    }

    protected function withoutTheExtension(App $app): App
    {
        $bare = clone $app;
        $bare->processEnv['PHP_INI_SCAN_DIR'] = Testbed::folder();

        return $bare;
    }

    protected function dispatch(App $app, string $how, int $jobs, string $queue): void
    {
        $app->run(
            "foreach (range(1, {$jobs}) as \$_) { App\\Failures\\Mishap::dispatch('{$how}')->onQueue('{$queue}'); }",
        );
    }

    /** Starts one on the default queue, and waits until it has reported. */
    protected function worker(App $app): Process
    {
        $worker = $app->start('queue:work', '--sleep=1');
        $this->eventually(static fn() => in_array(
            $worker->pid,
            array_column($app->json('queen:workers')['workers'], 'pid'),
            true,
        ));

        return $worker;
    }

    /** With its findings by kind. */
    protected function judgement(App $app): array
    {
        $run = $app->artisan('queen:status', '--json');
        $judgement = json_decode($run->output(), true) ?? $this->fail($run->text());

        return ['findings' => array_column($judgement['findings'], null, 'kind')] + $judgement;
    }

    protected function assertUnseen(App $app, string ...$words): void
    {
        $judgement = $this->judgement($app);
        $this->assertSame('unknown', $judgement['verdict'], json_encode($judgement));
        $found = $judgement['findings']['unseen_work'] ?? $this->fail(json_encode($judgement));
        foreach ($words as $word) {
            $this->assertStringContainsString($word, "{$found['message']} {$found['cure']}");
        }
    }

    protected function assertHealthy(App $app): void
    {
        $judgement = $this->judgement($app);
        $this->assertSame('healthy', $judgement['verdict'], json_encode($judgement));
    }
}
