<?php

declare(strict_types=1);

namespace Tests\Tags;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class RecordedJobsTest extends RecordedJobsTestCase
{
    #[DataProviderExternal(Services::class, 'everyStore')]
    public function testJobsOfAMonitoredTagAreListedNewestFirstUntilItIsRemoved(string $store): void
    {
        $app = $this->app([...Services::storeEnv($store), ...($store === 'sqlite' ? [] : Services::redisQueueEnv())]);
        $tag = 'App\Kunde:"é"/42';
        $app->json('queen:tags', 'add', $tag);
        foreach (['finish', 'release once', 'throw'] as $action) {
            $this->dispatch($app, [$tag, 'unmonitored'], $action);
        }
        $this->dispatch($app, ['unmonitored']);
        $app->work()->succeeded();

        $jobs = $app->json('queen:tags', 'show', $tag)['jobs'];
        $this->assertSame(
            [
                ['failed',    'failed',    2, 'RuntimeException'],
                ['completed', 'processed', 2, null],
                ['retried',   'retried',   1, 'RuntimeException'],
                ['completed', 'processed', 1, null],
            ],
            array_map(static fn($job) => [$job['status'], $job['outcome'], $job['attempts'], $job['exception']], $jobs),
        );
        $this->assertSame(['App\Tags\TaggedJob', 'default'], [$jobs[0]['class'], $jobs[0]['queue']]);
        $this->assertSame($app->run('return DB::table("failed_jobs")->value("uuid")'), $jobs[0]['job_id']);
        $this->assertStringContainsString($jobs[0]['job_id'], $app->artisan('queen:tags', 'show', $tag)->output());
        $this->assertSame(['tag' => 'unmonitored', 'jobs' => []], $app->json('queen:tags', 'show', 'unmonitored'));

        $app->json('queen:tags', 'remove', $tag);
        $this->assertSame([], $this->statuses($app, $tag));
    }

    public function testRecordsSurviveAKilledWorker(): void
    {
        $app = $this->app();
        $app->json('queen:tags', 'add', 'a');
        $this->dispatch($app, ['a']);
        $this->dispatch($app, ['a'], 'kill');

        $this->assertSame(128 + SIGKILL, $app->work()->exitCode);
        $this->assertSame(['crashed', 'completed'], $this->statuses($app, 'a'));
    }

    public function testAHostThatStartsDuringAnOutageRecordsItsJobsAfterwards(): void
    {
        $port = Testbed::freePort();
        $redis = $this->ownRedis($port);
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'redis', 'REDIS_PORT' => $port]);
        $app->json('queen:tags', 'add', 'a');
        $this->dispatch($app, ['a']);

        $redis->signal(SIGSTOP);
        $app->work()->succeeded();
        // A reader publishes too, so by now the journal has been read without the list.
        $this->assertSame(1, $app->artisan('queen:jobs')->exitCode);
        $redis->signal(SIGCONT);

        $this->assertSame(['completed'], $this->statuses($app, 'a'));
    }

    public function testATagAddedOnAnotherHostReachesARunningWorker(): void
    {
        $store = Services::storeEnv('queen');
        [$web, $workers] = [$this->app($store), $this->app($store)];
        $this->dispatch($workers, ['a']);
        $workers->start('queue:work', '--sleep=0.1');
        $this->eventually(static fn() => $web->outcomes() !== []);

        $web->json('queen:tags', 'add', 'a');

        $this->eventually(function () use ($web, $workers) {
            $this->dispatch($workers, ['a']);
            sleep(1);

            return $this->statuses($web, 'a') !== [];
        });
    }

    public function testAHotTagIsCappedAndCostsNeitherTheCountsNorARareTag(): void
    {
        $app = $this->app([...Services::storeEnv('queen'), ...Services::redisQueueEnv()]);
        $app->json('queen:tags', 'add', 'hot');
        $app->json('queen:tags', 'add', 'rare');
        $app->run('foreach (range(0, 999) as $n) { dispatch(new App\Tags\TaggedJob([$n === 0 ? "rare" : "hot"])); }');
        $app->work('--quiet')->succeeded();

        $this->assertCount(100, $this->statuses($app, 'hot'));
        $this->assertCount(1, $this->statuses($app, 'rare'));
        $this->assertSame(['App\Tags\TaggedJob' => ['processed' => 1000]], $app->outcomes());
    }

    public function testTagsCanHaveTheirOwnConnectionAndNamespace(): void
    {
        $store = Services::storeEnv('queen');
        $own = ['QUEEN_TAGS_CONNECTION' => 'tags', 'QUEEN_TAGS_NAMESPACE' => "{$store['QUEEN_TAGS_NAMESPACE']}-own"];
        // The header makes it count as a broker of its own.
        $connection = ['driver' => 'queen', 'url' => Services::queenUrl(), 'headers' => ['X-Purpose' => 'tags']];
        $config = static fn($connection) => (
            '<?php return ' . var_export(['connections' => ['tags' => $connection]], true) . ';'
        );
        $app = $this->app([...$store, ...$own])->write('config/queue.php', $config($connection));
        $app->json('queen:tags', 'add', 'a');
        $this->dispatch($app, ['a']);
        $app->work()->succeeded();
        $this->assertSame(['completed'], $this->statuses($app, 'a'));

        $app->write('config/queue.php', $config([...$connection, 'headers' => 'not JSON']));
        $this->assertStringContainsString('must be a JSON object', $app->artisan('queen:tags', 'list')->errors());

        $app->env([...$store, 'QUEEN_TAGS_CONNECTION' => null]);
        $this->assertSame([], $app->json('queen:tags', 'list')['monitored']);
        $this->assertSame([], $this->statuses($app, 'a'));
        $this->assertSame(['App\Tags\TaggedJob' => ['processed' => 1]], $app->outcomes());
    }
}
