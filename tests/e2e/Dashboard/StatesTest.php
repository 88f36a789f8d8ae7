<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\Process;
use Tests\Support\Testbed;

final class StatesTest extends DashboardTestCase
{
    public function testAnOutageIsNeverZerosAndIsNotCached(): void
    {
        $app = $this->app();
        self::ship($app);
        $app->run('App\Dashboard\Ship::dispatch()');
        $app->env(['QUEEN_MONITOR_STORE' => 'redis', 'REDIS_PORT' => $port = Testbed::freePort()]);
        $visitor = new Visitor($app->serve());

        foreach (self::PAGES as $page) {
            $this->assertSame(
                'unavailable',
                $visitor->get("/queen{$page}")->attribute('main', 'data-freshness'),
                $page,
            );
            $this->assertStringContainsString((string) $port, $visitor->text('#notices, #verdict'));
            $this->assertSame(
                [],
                $visitor->texts('.figures:not(#flow), .chart, #classes, #groups, #workers, #monitored'),
            );
        }
        $this->assertSame(['1', '0', '–', '0'], $visitor->get('/queen/queue?name=default')->texts('#flow dt + dd'));
        $this->assertStringContainsString(
            'Attempts may be missing',
            $visitor->get('/queen/history/job?id=1')->text('#attempts'),
        );
        $this->assertStringStartsWith('Unknown', $visitor->get('/queen')->text('#verdict'));
        $this->assertSame(['1', '–'], $visitor->texts('[data-label=Pending], [data-label=Workers]'));

        $redis = $this->ownRedis($port);
        $app->work()->succeeded();
        $this->assertSame(['1'], $visitor->get('/queen/jobs')->texts('[data-label=Processed]'));

        $redis->kill();
        $this->assertSame('unavailable', $visitor->get('/queen/jobs')->attribute('main', 'data-freshness'));
    }

    public function testWithoutTheExtensionEveryPageSaysSo(): void
    {
        $app = $this->app();
        $app->processEnv = ['PHP_INI_SCAN_DIR' => Testbed::folder()];
        $visitor = new Visitor($app->serve());

        foreach (self::PAGES as $page) {
            $this->assertStringContainsString(
                'extension',
                $visitor->get("/queen{$page}")->text('#notices .error, #verdict.error'),
                $page,
            );
        }
    }

    public function testEveryPageWaitsOnceForAHungServerAndNamesIt(): void
    {
        // Nobody reads this socket, so the connections waiting on it show how often it was waited for.
        $socket = stream_socket_server('tcp://127.0.0.1:0');
        $port = explode(':', stream_socket_get_name($socket, false))[1];
        $app = $this->app(['REDIS_PORT' => $port, 'QUEUE_CONNECTION' => 'redis']);
        $visitor = new Visitor($app->serve());
        $waitsOnce = function (string $page) use ($visitor, $socket, $port): void {
            $this->assertStringContainsString($port, $visitor->get("/queen{$page}")->text('main'), $page);
            for ($waits = 0, $none = null, $ready = [$socket]; stream_select($ready, $none, $none, 0) > 0; $waits++) {
                fclose(stream_socket_accept($socket));
            }
            $this->assertSame(1, $waits, $page);
        };

        array_map($waitsOnce, ['/health', '']);
        $this->assertSame(['Unreadable'], $visitor->texts('#queues .badge'));

        $app->env(['QUEEN_MONITOR_STORE' => 'redis', 'CACHE_STORE' => 'redis']);
        array_map($waitsOnce, self::PAGES);
    }

    public function testAStoreThatRefusesWritesLeavesTheFiguresStaleAndTheWorkersUnseen(): void
    {
        $this->ownRedis($port = Testbed::freePort());
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'redis', 'REDIS_PORT' => $port]);
        self::ship($app);
        Process::run(['redis-cli', '-p', $port, 'config', 'set', 'maxmemory', 1])->succeeded();
        self::ship($app);
        $visitor = new Visitor($app->serve());

        $this->assertStringStartsWith('Unknown', $visitor->get('/queen')->text('#verdict > p'));
        $this->assertStringContainsString('maxmemory', $visitor->text('#verdict [data-kind=stale_figures]'));
        $this->assertSame(['–', '–'], $visitor->texts('#workers-now dt + dd, #pace dt + dd'));
        $this->assertStringContainsString('out of date', $visitor->get('/queen/workers')->text('#notices'));
        $this->assertStringContainsString('may be running all the same', $visitor->text('#workers'));
        $this->assertSame('stale', $visitor->get('/queen/jobs', Visitor::JSON)->json()['freshness']);
    }
}
