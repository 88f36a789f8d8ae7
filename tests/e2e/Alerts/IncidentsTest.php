<?php

declare(strict_types=1);

namespace Tests\Alerts;

use Tests\Support\Services;
use Tests\Support\Testbed;

final class IncidentsTest extends AlertTestCase
{
    private const STORE_DOWN = 'Queen Monitor cannot read its store';

    public function testABacklogWithNoWorkerIsToldOnceAndNotWhileOneLives(): void
    {
        $app = $this->alerting(['QUEEN_WAIT_THRESHOLD' => 9000]);
        $app->run('App\Failures\Mishap::dispatch("hold")');
        $worker = $app->start('queue:work', '--timeout=0');
        $this->eventually(static fn() => is_file("{$app->path}/storage/holding"));
        $this->backlog($app, ['default' => 600]);
        $this->check($app);
        $this->assertTold([]);

        $worker->kill();
        $app->env(['QUEEN_MONITOR_ALERT_FAILURES' => 0]);
        $this->check($app);
        $this->check($app, minutesOn: 30);

        $this->assertTold(['No worker serves database:default']);
        $this->assertSame(['QueueHasNoWorkers'], $this->events($app));
    }

    public function testAnOutageOfStoreAndCacheIsToldOnceAndRepeatsNoOtherAlert(): void
    {
        $port = Testbed::freePort();
        $app = $this->alerting(['QUEEN_MONITOR_STORE' => 'redis', 'CACHE_STORE' => 'redis', 'REDIS_PORT' => $port]);
        $redis = $this->ownRedis($port);
        $this->backlog($app, ['before' => 600]);
        $this->check($app);

        $redis->kill();
        $this->backlog($app, ['during' => 600]);
        $this->check($app, exitCode: 1);
        $this->check($app, exitCode: 1);
        $this->assertTold(
            $told = ['No worker serves database:before', self::STORE_DOWN, 'Long wait on database:during'],
        );
        $this->assertContains(self::STORE_DOWN, array_column($this->openAlerts($app), 'title'));

        $this->ownRedis($port);
        $this->check($app);
        $this->assertTold([...$told, 'Recovered: the store can be read and written again']);
    }

    public function testAQueueThatOnlyTheStoreKnowsIsStillCheckedDuringAnOutage(): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $store = Services::storeEnv('queen');
        $app = $this->alerting([...$store, 'QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port]);
        $app->work('--queue=mail')->succeeded();
        $app->run('App\Failures\Mishap::dispatch()->onQueue("mail")');
        $this->check($app, minutesOn: 10);

        $this->check($app->env(['QUEEN_URL' => 'http://127.0.0.1:' . Testbed::freePort()]), minutesOn: 11, exitCode: 1);
        $this->assertTold(['No worker serves redis:mail', self::STORE_DOWN]);
        $app->processEnv['MINUTES_ON'] = 11;
        $this->assertContains('No worker serves redis:mail', array_column($this->openAlerts($app), 'title'));

        $redis->kill();
        $this->assertStringContainsString(
            'their jobs may have stopped: redis:default, redis:mail.',
            $this->check($app, minutesOn: 12, exitCode: 1)->text(),
        );
    }

    public function testAQueueServerThatStaysDownIsToldOnceAndARestartIsNot(): void
    {
        $port = Testbed::freePort();
        $app = $this->alerting(['QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port, 'REDIS_QUEUE' => 'high,low']);
        $this->check($app, exitCode: 1);
        $redis = $this->ownRedis($port);
        $this->check($app, minutesOn: 1);
        $redis->kill();
        $this->check($app, minutesOn: 2, exitCode: 1);
        $this->assertTold([]);

        $output = $this->check($app, minutesOn: 3, exitCode: 1)->text();
        $this->check($app, minutesOn: 30, exitCode: 1);
        $this->assertTold([$down = 'Queues of the redis connection cannot be read']);
        $this->assertStringContainsString('Connection refused', json_encode($this->receivers->received('slack')));
        $this->assertStringContainsString('on: high, low.', $output);

        $this->ownRedis($port);
        $this->check($app, minutesOn: 31);
        $this->assertTold([$down, 'Recovered: the queues of the redis connection can be read again']);
        $this->assertSame(['QueuesUnreadable', 'AlertRecovered'], $this->events($app));
    }

    public function testWithoutTheStoreRunsThatShareACacheSendOneAlert(): void
    {
        $port = Testbed::freePort();
        $env = ['QUEEN_MONITOR_STORE' => 'redis', 'REDIS_PORT' => $port];
        $this->ownRedis($port)->kill();
        $first = $this->alerting($env);
        $second = $this->alerting([...$env, 'DB_DATABASE' => "{$first->path}/database/database.sqlite"]);

        foreach ([
            $first->start('queen:check-waits'),
            $second->start('queen:check-waits'),
            $first->start('queen:check-waits'),
        ] as $run) {
            $this->assertSame(1, $run->wait()->exitCode);
        }

        $this->assertTold([self::STORE_DOWN]);
    }
}
