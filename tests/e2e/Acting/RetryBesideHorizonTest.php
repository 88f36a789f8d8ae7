<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;
use Tests\Support\App;

final class RetryBesideHorizonTest extends RetryingTestCase
{
    #[TestWith(['Horizon'])]
    #[TestWith(['the history'])]
    public function testOnlyWhatIsStillOwedIsPushed(string $remembering): void
    {
        $app = $this->failedUnderHorizon(3, ['QUEEN_MONITOR_HISTORY' => $remembering === 'Horizon' ? 'false' : 'true']);
        [$first, $second] = array_reverse($app->run('return app("queue.failer")->ids()'));
        self::retryInHorizon($app, $second);
        self::retryInHorizon($app, $second);
        $app->work();
        self::retryInHorizon($app, $first);
        $this->assertSame([1], self::ran($app));
        if ($remembering !== 'Horizon') {
            $app->run('App\Acting\StandIns\Horizon::forgetAll()');
        }

        $left = ['has since succeeded', 'to be retried in its place', 'to be retried in its place'];
        $this->assertReasons($left, self::foreseen($app));
        $this->assertSame(2, self::retryAll($app)[0]);
        $this->assertSame(0, self::retryAll($app)[0]);
        $this->assertSame([1, 3, 2], self::ran($app));
        $this->assertRetries($app, 0, array_fill(0, 3, 'has since succeeded'));
    }

    public function testACopyThatWaitsOrRunsIsNotDoubledAndIsOnTheFirstJobsTimeline(): void
    {
        $app = self::failing(
            self::booting($this->appOn('redis'), 'StandIns\Horizon::install()'),
            'Deliver::dispatch(1)',
        );
        [$first] = $app->run('return app("queue.failer")->ids()');
        $copy = self::retryInHorizon($app, $first);
        $this->assertRetries($app, 0, ['waiting or running']);

        self::booting($app, <<<'PHP'
            StandIns\Horizon::install();
            Queue::before(function () { touch(storage_path('running')); while (!is_file(storage_path('mended'))) usleep(10_000); })
            PHP);
        $worker = $app->start('queue:work', '--stop-when-empty', '--sleep=0');
        $this->eventually(static fn() => is_file("{$app->path}/storage/running"));
        $this->assertRetries($app, 0, ['waiting or running']);
        $app->write('storage/mended', '');
        $worker->wait()->succeeded();

        $this->assertSame([1], self::ran($app));
        $this->assertSame(
            [
                [$first, 'failed',    false],
                [$copy,  'processed', true],
            ],
            array_map(static fn($attempt) => [
                $attempt['job_id'],
                $attempt['outcome'],
                $attempt['manual_retry'],
            ], $app->json('queen:failures', "--job={$first}")['attempts']),
        );
        $this->assertSays($app->artisan('queen:failures', "--job={$first}")->output(), "Horizon's copy");
        $page = (new Visitor($app->serve()))->get("/queen/failures/job?id={$first}");
        $this->assertSays($page->text('.attempts'), "as Horizon's copy {$copy}");
    }

    public function testWithNothingButTheFailedJobsToGoByAJobAndItsCopyArePushedOnce(): void
    {
        $app = $this->failedUnderHorizon(1, ['QUEEN_MONITOR_HISTORY' => 'false']);
        self::retryInHorizon($app, $app->run('return app("queue.failer")->ids()[0]'));
        $app->work();
        $app->run('App\Acting\StandIns\Horizon::forgetAll()');

        $this->assertRetries($app, 1, ['to be retried in its place']);
        $this->assertSame([1], self::ran($app));
    }

    private function failedUnderHorizon(int $jobs, array $env): App
    {
        return self::failing(
            self::booting($this->appOn('redis', $env), 'StandIns\Horizon::install()'),
            "foreach (range(1, {$jobs}) as \$number) Deliver::dispatch(\$number)",
        );
    }

    private static function retryInHorizon(App $app, string $id): string
    {
        return $app->run("return App\\Acting\\StandIns\\Horizon::retry('{$id}')");
    }
}
