<?php

declare(strict_types=1);

namespace Tests\Fleet;

use PHPUnit\Framework\Attributes\DataProvider;
use Tests\Support\Broker;
use Tests\Support\Services;

/** Who shares numbers with whom. */
final class SharingTest extends FleetTestCase
{
    public function testTwoApplicationsOnOneRedisKeepTheirOwnNumbers(): void
    {
        $env = Services::storeEnv('redis');
        [$shop, $blog] = [$this->app([...$env, 'APP_NAME' => 'Café']), $this->app([...$env, 'APP_NAME' => 'Cafe'])];
        $this->runJobs(2, $shop);
        $this->runJobs(3, $blog);

        $this->assertProcessed(2, $shop);
        $this->assertProcessed(3, $blog);
    }

    #[DataProvider('fleetStores')]
    public function testHostsInOtherZonesAndAProducerAheadAgree(string $store): void
    {
        $env = [...Services::storeEnv($store), ...Services::redisQueueEnv()];
        [$producer, $worker, $web] = array_map(function (string $zone) use ($env) {
            $host = $this->app($env)->write('config/app.php', "<?php return ['timezone' => '{$zone}'];");
            $host->processEnv = ['TZ' => $zone];

            return $host;
        }, ['Pacific/Kiritimati', 'America/Los_Angeles', 'Asia/Kathmandu']);
        $producer->run('Illuminate\Support\Carbon::setTestNow(now()->addSeconds(90)); App\Fleet\Task::dispatch()');
        $worker->work()->succeeded();

        $this->assertProcessed(1, $worker, $web);
        $this->assertSame(0, $web->json('queen:jobs')['totals']['wait_max_ms']);
    }

    public function testQueensOwnDashboardFindsOurNumbersInItsFormat(): void
    {
        $env = Services::storeEnv('queen');
        $hosts = [$this->app($env), $this->app($env)];
        $started = time();
        foreach ([...$hosts, $hosts[0]] as $host) {
            $host->run('foreach (["slow", "return", "throw", "release"] as $ending) App\Fleet\Task::dispatch($ending)');
            $host->work()->succeeded();
        }
        $this->assertProcessed(6, ...$hosts);

        $figures = [];
        foreach (Broker::rows($env['QUEEN_JOB_METRICS_NAMESPACE'], 'jobs/v1/') as $row) {
            $this->assertSame(1, preg_match('~^jobs/v1/(\d{10})/[0-9a-f]{16}$~', $row['key'], $match), $row['key']);
            $this->assertContains((int) $match[1], range($started - ($started % 300), time() + 300, 300));
            $this->assertEqualsWithDelta(90_000, strtotime($row['expiresAt']) - strtotime($row['updatedAt']), 2);
            $this->assertSame(['App\Fleet\Task'], array_keys($row['value']['classes']));
            $class = $row['value']['classes']['App\Fleet\Task'];
            $figures[] = $class;
            $this->assertEqualsCanonicalizing(['processed', 'failed', 'runtime_ms', 'max_ms'], array_keys($class));
            $this->assertContainsOnlyInt($class);
        }
        $sum = static fn(string $name): int => array_sum(array_column($figures, $name));
        $this->assertSame([6, 3], [$sum('processed'), $sum('failed')]);
        $ours = $hosts[0]->json('queen:jobs')['totals'];
        $this->assertGreaterThanOrEqual(150, $sum('runtime_ms'));
        $this->assertEqualsWithDelta($ours['total_ms'], $sum('runtime_ms'), count($figures) + 1);
        $this->assertEqualsWithDelta($ours['max_ms'], max(array_column($figures, 'max_ms')), 1);
    }
}
