<?php

declare(strict_types=1);

namespace Tests\Sight;

use Closure;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class EmptiedStoreTest extends SightTestCase
{
    public function testRedisRestartsEmpty(): void
    {
        $port = Testbed::freePort();
        $redis = $this->ownRedis($port);
        $this->assertSaysSince(
            $this->app([...Services::storeEnv('redis'), 'REDIS_PORT' => $port]),
            function () use ($redis, $port): void {
                $redis->kill();
                $this->ownRedis($port);
            },
        );
    }

    public function testTheSqliteFileIsDeleted(): void
    {
        $app = $this->app();
        $this->assertSaysSince($app, static fn() => array_map(
            unlink(...),
            glob("{$app->path}/storage/queen-monitor/monitor.sqlite*"),
        ));
    }

    public function testTheTablesAreDropped(): void
    {
        $env = Services::storeEnv('postgres');
        $app = $this->app($env);
        $this->assertSaysSince($app, static fn() => $app->artisan(
            'db:wipe',
            '--database=shared',
            '--force',
        )->succeeded());
    }

    private function assertSaysSince(App $app, Closure $empty): void
    {
        $this->dispatch($app, 'throw', 2, 'default');
        $this->worker($app);
        $this->eventually(static fn() => $app->json('queen:jobs')['totals']['failed'] === 2);
        $this->assertArrayNotHasKey('store_emptied', $this->judgement($app)['findings']);
        $before = time() - 1;
        $app->json('queen:jobs');

        $empty();

        $judgement = $this->eventually(function () use ($app) {
            $judgement = $this->judgement($app);

            return $judgement['verdict'] === 'healthy' ? $judgement : false;
        });
        $this->assertStringContainsString('in an emptied store', $judgement['reason']);
        $this->assertStringStartsWith(
            'The store was emptied, so it has figures only for the last',
            $judgement['findings']['store_emptied']['title'],
        );
        $this->assertLessThanOrEqual(
            0,
            $app->json('queen:jobs', '--window=24h')['observed_seconds'] - (time() - $before),
        );
        $failures = $app->artisan('queen:failures')->text();
        $this->assertStringContainsString('The store was emptied', $failures);
        $this->assertStringNotContainsString('No attempt went wrong', $failures);
        $this->assertStringContainsString(
            'The store was emptied',
            (new Visitor($app->serve()))->get('/queen/jobs')->text('#notices'),
        );
    }
}
