<?php

declare(strict_types=1);

namespace Tests\Fleet;

use Tests\Support\Services;
use Tests\Support\Testbed;

/** What runs while the store's settings are wrong waits in the spool, and arrives once when they are mended. */
final class UnusableSettingsTest extends FleetTestCase
{
    public function testWhateverWasWrongEveryAttemptArrivesInTheStoreAndTheHistory(): void
    {
        $env = [...Services::storeEnv('redis'), ...Services::historyEnv('postgres')];
        [$host, $web, $jobs] = [$this->app($env), $this->app($env), 0];
        $host->artisan('queen:tags', 'add', 'fleet')->succeeded();

        foreach ([
            [['QUEEN_MONITOR_REDIS_CONNECTION' => 'defualt'], '"defualt" is not in config/database.php', 'command'],
            [['QUEEN_MONITOR_STORE' => 'reddis'], 'must be sqlite, queen, redis or database', 'command'],
            [['QUEEN_JOB_METRICS_NAMESPACE' => 'My Shop'], 'QUEEN_JOB_METRICS_NAMESPACE is "My Shop"', 'worker'],
            [
                ['QUEEN_MONITOR_STORE' => 'database', 'QUEEN_MONITOR_DATABASE_CONNECTION' => 'pg'],
                '"pg" is not',
                'worker',
            ],
            [
                ['QUEEN_MONITOR_STORE' => 'queen', 'QUEEN_URL' => 'http://127.0.0.1:' . Testbed::freePort()],
                'cannot be reached',
                'worker',
            ],
        ] as [$wrong, $cause, $sentBy]) {
            $this->runJobs(3, $host->write('storage/logs/laravel.log', '')->env($wrong));
            $this->assertCount(1, preg_grep('/' . preg_quote($cause, '/') . '/', $this->logged($host)), $host->log());
            $this->assertStringContainsString($cause, $this->report($host)['error']);
            $this->assertSame($jobs, $this->report($web)['totals']['processed']);

            $host->env([...array_fill_keys(array_keys($wrong), null), ...$env]);
            $sentBy === 'command' ? $host->json('queen:history') : $this->runJobs(1, $host);
            $jobs += $sentBy === 'command' ? 3 : 4;

            $this->assertSame($jobs, $this->report($web)['totals']['processed'], $cause);
            $this->assertCount($jobs, $web->json('queen:history')['attempts'], $cause);
        }
        $this->assertSame([$jobs, 0], [$this->report($host)['totals']['processed'], $this->report($host)['dropped']]);
        $this->assertCount($jobs, $web->json('queen:tags', 'show', 'fleet')['jobs']);
    }

    public function testAWorkerThatStillHasTheWrongSettingIsHeardAndNoOtherStoreTakesItsCounts(): void
    {
        $env = Services::storeEnv('redis');
        $host = $this->app([...$env, 'QUEEN_MONITOR_REDIS_CONNECTION' => 'defualt']);
        $host->run('App\Fleet\Task::dispatch()');
        $worker = $host->start('queue:work', '--sleep=0.1');
        $this->eventually(static fn() => str_contains($worker->output(), 'DONE'));

        // As in a shell that lacks the workers' variables.
        $this->assertSame(0, $this->report($host->env(['QUEEN_MONITOR_STORE' => null]))['totals']['processed']);

        $this->assertProcessed(1, $host->env([...$env, 'QUEEN_MONITOR_REDIS_CONNECTION' => null]));
        $this->assertSame([$worker->pid], array_column($host->json('queen:workers')['workers'], 'pid'));
        $worker->stop();

        // This store has heard from its spool, so what waits for it through an outage stays its own.
        $this->runJobs(1, $host);
        $this->runJobs(2, $host->env(['REDIS_PORT' => Testbed::freePort()]));
        $this->runJobs(1, $host->env(['QUEEN_MONITOR_STORE' => null]));
        $this->assertSame(1, $this->report($host)['totals']['processed']);
        $this->assertProcessed(4, $host->env($env));
    }
}
