<?php

declare(strict_types=1);

namespace Tests\Sight;

use PHPUnit\Framework\Attributes\DataProvider;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class FailoverTest extends SightTestCase
{
    public static function fallbacks(): array
    {
        return ['deferred' => ['deferred'], 'sync' => ['sync'], 'background' => ['background']];
    }

    #[DataProvider('fallbacks')]
    public function testAJobThatFallsOverInARequestAndThrowsIsAFailure(string $fallback): void
    {
        $app = $this->fallingOverTo($fallback);

        $this->assertSame('ordered', (new Visitor($app->serve()))->get('/order')->body);

        $groups = $this->eventually(static fn() => $app->json('queen:failures')['groups'] ?: false);
        $this->assertSame(
            [['No card', 1, 'RuntimeException', $fallback]],
            array_map(static fn($group) => [
                $group['message'],
                $group['failed'],
                $group['exception'],
                $group['samples'][0]['connection'],
            ], $groups),
        );
        $this->assertStringStartsWith('app/Failures/Mishap.php:', $groups[0]['place']);
        $found = $this->judgement($app)['findings']['failed_over'];
        $this->assertSame("Dispatches fell over from redis to {$fallback}", $found['title']);
        $this->assertStringContainsString('Connection refused', $found['message']);
        $workers = $app->json('queen:workers');
        $this->assertSame([[], []], [$workers['workers'], $workers['stops']]);
        $this->assertStringNotContainsString('Queen Monitor', $app->log());
    }

    public function testAWebHostWithNoWorkerTellsTheOthersOnceTheStoreIsBack(): void
    {
        $port = Testbed::freePort();
        $store = [...Services::storeEnv('redis'), 'REDIS_PORT' => $port];
        $visitor = new Visitor($this->fallingOverTo('deferred', $store)->serve());
        $this->assertSame('ordered', $visitor->get('/order')->body);
        $visitor->get('/');

        $this->ownRedis($port);
        $other = $this->app($store);

        $this->eventually(static fn() => $visitor->get('/') && $other->json('queen:failures')['groups'] !== []);
        $this->assertArrayHasKey('failed_over', $this->judgement($other)['findings']);
    }

    public function testAJobFallsOverInsideAWorkerAndWithoutTheExtension(): void
    {
        $app = $this->fallingOverTo('deferred');
        $app->write('app/Outer.php', '<?php namespace App; class Outer implements \Illuminate\Contracts\Queue\ShouldQueue {
            public function handle() { Failures\Mishap::dispatch("throw"); }
        }');
        $app->run('array_map(fn () => Queue::connection("database")->push(new App\Outer), [1, 2])');

        $app->work('database')->succeeded();

        $this->assertSame(
            ['App\Failures\Mishap' => ['failed' => 2], 'App\Outer' => ['processed' => 2]],
            $app->outcomes(),
        );
        $this->assertSame('ordered', (new Visitor($this->withoutTheExtension($app)->serve()))->get('/order')->body);
    }

    /** Its Redis is down. */
    private function fallingOverTo(string $fallback, array $env = []): App
    {
        return $this->app([
            'QUEUE_CONNECTION' => 'failover',
            'REDIS_PORT' => Testbed::freePort(),
            ...$env,
        ])->write('config/queue.php', "<?php return ['connections' => [
                'failover' => ['driver' => 'failover', 'connections' => ['redis', '{$fallback}']],
                'background' => ['driver' => 'background'],
            ]];")->write('routes/web.php', <<<'PHP'
            <?php
            use App\Failures\Mishap;
            Route::get('/', fn () => 'home');
            Route::get('/order', function () {
                Mishap::dispatch('succeed');
                rescue(function () { Mishap::dispatch('throw', 'No card'); }, report: false);
                rescue(fn () => Mishap::dispatchSync('throw_other', 'Dealt with'), report: false);

                return 'ordered';
            });
            PHP);
    }
}
