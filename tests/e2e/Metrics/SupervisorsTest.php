<?php

declare(strict_types=1);

namespace Tests\Metrics;

use Tests\Support\Broker;
use Tests\Support\Services;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class SupervisorsTest extends TestCase
{
    public function testAllNineMetricsComeFromTheRemoteStatus(): void
    {
        $key = bin2hex(random_bytes(6));
        [$a, $b, $c] = [str_repeat('a', 16), str_repeat('b', 16), str_repeat('c', 16)];
        $this->publish($key, $a, 10, ['running' => 3, 'desired' => 4, 'draining' => 1, 'depth' => 7, 'replicas' => 2]);
        $this->publish($key, $b, 20, ['running' => 2, 'depth' => 7]);
        $this->publish($key, $c, 5000, ['running' => 9, 'depth' => 99]);
        $this->publish($key, str_repeat('d', 16), 10, ['running' => 1], torn: true);
        $app = $this->app([
            ...Scrape::ENV,
            'QUEUE_CONNECTION' => 'sync',
            'QUEEN_MONITOR_STORE' => 'sqlite',
            'QUEEN_URL' => Services::queenUrl(),
            'QUEEN_SUPERVISOR_REMOTE_STATUS' => 'true',
            'QUEEN_SUPERVISOR_REMOTE_STATUS_KEY' => $key,
        ]);
        $site = $app->serve();

        $scrape = new Scrape($site);

        $instance = static fn($id) => "instance_id=\"{$id}\",hostname=\"pod-{$id[0]}\"";
        $pool = static fn($id) => "{$instance($id)},supervisor=\"main\",queue=\"mail\"";
        $this->assertSame(
            [
                'queen_queue_depth{connection="queen",consumer_group="laravel",queue="mail"}' => 7,
                'queen_supervisor_instances{availability="live"}' => 2,
                'queen_supervisor_instances{availability="stale"}' => 1,
                "queen_supervisor_up{{$instance($a)}}" => 1,
                "queen_supervisor_up{{$instance($b)}}" => 1,
                "queen_supervisor_up{{$instance($c)}}" => 0,
                "queen_workers{{$pool($a)}}" => 3,
                "queen_workers{{$pool($b)}}" => 2,
                "queen_workers{{$pool($c)}}" => 9,
                "queen_pool_replicas{{$pool($a)}}" => 2,
                'queen_shared_queue_supervisors{connection="queen",consumer_group="laravel",queue="mail"}' => 2,
            ],
            $scrape->samples(
                'queen_queue_depth',
                'queen_supervisor_instances',
                'queen_supervisor_up',
                'queen_workers{',
                'queen_pool',
                'queen_shared',
            ),
        );
        $this->assertSame([4, 2, 9], array_values($scrape->samples('queen_workers_desired')));
        $this->assertSame([1, 0, 0], array_values($scrape->samples('queen_workers_draining')));
        $this->assertEqualsWithDelta(
            5100,
            $scrape->sum("queen_supervisor_heartbeat_age_seconds{{$instance($c)}}"),
            100,
        );

        $app->env(['QUEEN_URL' => 'http://127.0.0.1:' . Testbed::freePort()]);
        $this->assertSame(0, (new Scrape($site))->sum('queen_monitor_supervisor_status_up'));
    }

    public function testOurOwnMeasurementBeatsThatOfADeadSupervisor(): void
    {
        $this->publish($key = bin2hex(random_bytes(6)), str_repeat('a', 16), 5000, ['running' => 9, 'depth' => 99]);
        $app = $this->app([
            ...Scrape::ENV,
            ...Services::storeEnv('queen'),
            'QUEEN_SUPERVISOR_REMOTE_STATUS' => 'true',
            'QUEEN_SUPERVISOR_REMOTE_STATUS_KEY' => $key,
        ]);
        $site = $app->serve();
        $depth = static fn() => (new Scrape($site))->sum(
            'queen_queue_depth{connection="queen",consumer_group="laravel",queue="mail"}',
        );
        $this->assertSame(99, $depth());

        $app->write(
            'config/queue.php',
            "<?php return ['connections' => ['queen' => ['driver' => 'queen', 'queue' => 'mail']]];",
        );
        $this->eventually(fn() => $this->assertSame(0, $depth()), 20);
    }

    /** In two chunks, of which a torn slot's second is from another write. */
    private function publish(string $key, string $id, int $age, array $pool, bool $torn = false): void
    {
        $document = json_encode([
            'schema' => 'queen.supervisor.status/v1',
            'instance_id' => $id,
            'hostname' => "pod-{$id[0]}",
            'pid' => 7,
            'state' => 'running',
            'paused' => false,
            'stopping' => false,
            'updated_at_epoch' => time() - $age,
            'pool_status' => [['supervisor' => 'main', 'queue' => 'mail', 'depth_available' => true, ...$pool]],
            'configuration' => [
                'heartbeat_timeout' => 600,
                'shutdown_grace' => 75,
                'supervisors' => [
                    [
                        'name' => 'main',
                        'connection' => 'queen',
                        'consumer_group' => 'laravel',
                        'queues' => ['mail'],
                        'balance' => 'auto',
                    ],
                ],
            ],
        ]);
        Broker::publishStatus("{$key}/{$id}", [substr($document, 0, 100), substr($document, 100)], $torn);
    }
}
