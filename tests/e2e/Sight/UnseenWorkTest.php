<?php

declare(strict_types=1);

namespace Tests\Sight;

use PHPUnit\Framework\Attributes\DataProvider;
use Tests\Cures\PrintedCure;
use Tests\Dashboard\Visitor;
use Tests\Metrics\Scrape;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class UnseenWorkTest extends SightTestCase
{
    public function testTwoHostsOnTheDefaultStoreAreUnknownEverywhereUntilTheyShareOne(): void
    {
        $first = $this->app(Scrape::ENV);
        $second = $this->secondHost($first);
        $worker = $this->worker($first);
        $this->assertHealthy($first);

        $this->dispatch($first, 'throw', 200, 'mail');
        $second->work('--queue=mail')->succeeded();

        $this->assertUnseen(
            $first,
            'At least 100 jobs failed on database:mail',
            'Workers on web-2',
            'QUEEN_MONITOR_STORE',
        );
        foreach (['failures', 'jobs', 'workers', 'queues', 'history', 'backlog', 'doctor'] as $command) {
            $text = $first->artisan("queen:{$command}")->text();
            $this->assertStringContainsString('cannot see', $text, $command);
            $this->assertDoesNotMatchRegularExpression('/No attempt (went wrong|ended)/', $text);
        }
        $this->assertStringContainsString('have also run on web-2', $first->artisan('queen:install')->text());
        $first->artisan('queen:check');
        $site = $first->serve();
        $visitor = new Visitor($site);
        $this->assertStringStartsWith('Unknown. Work is done where', $visitor->get('/queen')->text('#verdict'));
        $this->assertStringContainsString('Workers on web-2', $visitor->get('/queen/failures')->text('#notices'));
        $this->assertStringNotContainsString('No failure was recorded', $visitor->body);
        $this->assertSame(503, (new Scrape($site, path: 'queen/up'))->status);
        $this->assertSame(1, (new Scrape($site))->sum('queen_monitor_verdict{verdict="unknown"}'));

        $cure = PrintedCure::of($first, 'unseen_work');
        $store = Services::storeEnv($cure->take('/set QUEEN_MONITOR_STORE to (\w+)/'));
        $cure->run('queue:restart');
        $worker->wait();
        $this->worker($first->env($store));
        $this->worker($second->env($store));
        $this->assertHealthy($first);
        $this->assertHealthy($second);
        $this->assertStringNotContainsString('shared store', $first->artisan('queen:install')->text());
    }

    public static function queues(): array
    {
        return ['database' => ['database'], 'redis' => ['redis']];
    }

    #[DataProvider('queues')]
    public function testWithNoCacheInCommonLaravelsReservedAndFailedJobsTell(string $driver): void
    {
        $env = ['CACHE_STORE' => 'file', ...($driver === 'redis' ? Services::redisQueueEnv() : [])];
        $first = $this->app($env);
        $second = $this->secondHost($first, [...$env, 'APP_TIMEZONE' => 'Asia/Kolkata']);
        $second->write('config/app.php', '<?php return ["timezone" => "Asia/Kolkata"];');
        $this->worker($first);

        $this->dispatch($first, 'hold', 1, 'mail');
        $this->dispatch($first, 'succeed', 3, 'mail');
        $holder = $second->start('queue:work', '--queue=mail', '--stop-when-empty', '--sleep=0');
        $this->eventually(static fn() => is_file("{$second->path}/storage/holding"));

        $this->assertUnseen(
            $first,
            "On {$driver}:mail, a worker that does not report has reserved 1 job",
            'another host',
        );
        $this->assertArrayNotHasKey('no_workers', $this->judgement($first)['findings']);
        $this->assertNull(array_column($first->json('queen:queues')['queues'], 'workers', 'queue')['mail']);
        $this->assertStringContainsString('has reserved 1 job', $first->artisan('queen:workers')->text());

        $second->write('storage/let-go', '');
        $holder->wait();
        $this->assertHealthy($first);

        $this->dispatch($first, 'throw', 3, 'mail');
        $second->work('--queue=mail')->succeeded();
        $this->assertUnseen($first, "3 jobs failed on {$driver}:mail that no worker reported");

        // The signal is in this host's own cache, which the other never reads.
        $first->run('Cache::forever("illuminate:queue:restart", time() + 1)');
        $this->assertUnseen($first, '3 jobs failed', 'queue:restart on every host');
    }

    public function testFailuresThatAnotherApplicationReportedIntoTheSameTableAreNotUnseen(): void
    {
        $env = ['CACHE_STORE' => 'file', 'QUEEN_MONITOR_PATH' => Testbed::folder()];
        $production = $this->app($env);
        $this->worker($production);
        $staging = $this->secondHost($production, [
            ...$env,
            'APP_ENV' => 'staging',
            'APP_KEY' => 'base64:' . base64_encode(random_bytes(32)),
            'DB_QUEUE' => 'staging',
        ]);

        $this->dispatch($staging, 'throw', 3, 'staging');
        $staging->work()->succeeded();

        $this->assertSame(['App\Failures\Mishap' => ['failed' => 3]], $staging->outcomes());
        $this->assertSame([], $production->outcomes());
        $findings = $this->judgement($production)['findings'];
        $this->assertSame([], array_intersect(['unseen_work', 'uncounted_failures'], array_keys($findings)));
    }

    public function testAWorkerWithoutTheExtensionIsNamedOnASharedStoreUntilItHasIt(): void
    {
        $app = $this->app([...Services::storeEnv('redis'), 'QUEEN_MONITOR_HOSTNAME' => 'web-1']);
        $this->worker($app);
        $this->dispatch($app, 'succeed', 5, 'mail');
        $bare = $this->withoutTheExtension($app)->start('queue:work', '--queue=mail', '--sleep=1');
        $this->eventually(static fn() => substr_count($bare->output(), 'DONE') === 5);

        $this->assertUnseen($app, 'Workers on web-1 run without the extension', 'queen:install');

        $bare->stop();
        $this->worker($app);
        $this->assertHealthy($app);
    }

    public function testNothingThatOneHostDoesIsTakenForUnseenWork(): void
    {
        $app = $this->app(['QUEEN_JOB_METRICS' => 'false']);
        $assertAllIsSeen = fn() => $this->assertArrayNotHasKey('unseen_work', $this->judgement($app)['findings']);
        $this->dispatch($app, 'throw', 3, 'default');
        $app->work()->succeeded();
        $app->env(['QUEEN_JOB_METRICS' => null]);
        $assertAllIsSeen();
        $this->assertStringContainsString('3 jobs among the failed jobs', $app->artisan('queen:failures')->text());

        $app->write('app/Nested.php', '<?php namespace App; class Nested implements \Illuminate\Contracts\Queue\ShouldQueue {
            public function handle() { rescue(fn () => Failures\Mishap::dispatchSync("throw")); }
        }');
        $app->run('Queue::push(new App\Nested)');
        $app->artisan('queue:retry', 'all')->succeeded();
        $this->dispatch($app, 'kill', 1, 'default');
        $app->work();
        $this->assertSame(
            [4, 1],
            $app->run('return [DB::table("failed_jobs")->count(), DB::table("jobs")->count("reserved_at")]'),
        );
        $assertAllIsSeen();
        $this->assertArrayNotHasKey('uncounted_failures', $this->judgement($app)['findings']);

        $app->artisan('queen:prune', '--class=App/Failures/Mishap', '--force')->succeeded();
        $assertAllIsSeen();
    }
}
