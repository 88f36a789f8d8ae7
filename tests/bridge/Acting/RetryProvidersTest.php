<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Acting\RetryingTestCase;
use Tests\Bridge\Support\InOneProcess;

final class RetryProvidersTest extends RetryingTestCase
{
    use InOneProcess;

    /** As a quick worker would, the moment that the first job is on its queue. */
    private const FAILS_AGAIN = <<<'PHP'
        $failAgain = function () {
            static $times = 0;
            $times++ === 0 && app('queue.failer')->log('database', 'default', DB::table('jobs')->value('payload'), 'Again');
        };
        PHP;

    #[TestWith(['database-uuids', 'StandIns\FencingWrapper::install()'])]
    #[TestWith(['file', 'StandIns\FencingWrapper::install()'])]
    #[TestWith(['database-uuids', '(new class (app("queue.failer")) extends StandIns\FencingWrapper {
        public function all(): array { return array_filter($this->inner->all(), fn ($job) => $job->queue === "default"); }
    })::install()'])]
    public function testQueensProviderGetsItsTokenBack(string $driver, string $install): void
    {
        $app = self::booting($this->app(['QUEUE_FAILED_DRIVER' => $driver]), $install);
        self::failing(
            $app,
            'Deliver::dispatch(1, extra: str_repeat("é", 5000)); Deliver::dispatch(2); Refund::dispatch(3)',
        );

        $this->assertSame(1, $app->json('queen:discard', '--class=Refund', '--force')['discarded']);
        $this->assertRetries($app, 2);
        $this->assertSame([[1, 2], 0], [self::ran($app), self::failedCount($app)]);
        $this->assertSame(1, substr_count($app->read('storage/forgotten'), "\n"));
    }

    public function testJobsThatAWrapperHidesAreLeftAndOneThatItKeepsIsNoSuccess(): void
    {
        $app = self::failing(
            $this->app(),
            'Deliver::dispatch(1); Deliver::dispatch(2)->onQueue("theirs")',
            '--queue=default,theirs',
        );

        self::booting($app, '(new class (app("queue.failer")) extends StandIns\Wrapper {
            public function forget($id): bool { return false; }
        })::install()');
        $run = $app->artisan('queen:discard', '--all', '--force');
        $this->assertSame(1, $run->exitCode);
        $this->assertSays($run->text(), 'did not forget');

        self::booting($app, '(new class (app("queue.failer")) extends StandIns\Wrapper {
            public function all(): array { return array_filter($this->inner->all(), fn ($job) => $job->queue === "default"); }
        })::install()');
        $this->assertSame([1, 1], [
            $app->json('queen:discard', '--all', '--force')['discarded'],
            self::failedCount($app),
        ]);
    }

    public function testEveryPageOfDynamoDbIsRetriedAndANewFailureIsKept(): void
    {
        $app = self::booting($this->app(), 'StandIns\DynamoDb::install()');
        self::failing($app, 'foreach (range(1, 5) as $number) Deliver::dispatch($number)');
        self::booting(
            $app,
            'StandIns\DynamoDb::install();' . self::FAILS_AGAIN . 'Event::listen("dynamo.deleting", $failAgain)',
        );

        $this->assertRetries($app, 5);
        $this->assertEqualsCanonicalizing(range(1, 5), self::ran($app));
        $this->assertSame(
            ['Again'],
            $app->run('return data_get(App\Acting\StandIns\DynamoDb::items(), "*.exception.S")'),
        );
    }

    #[TestWith([''])]
    #[TestWith(['StandIns\Wrapper::install();'])]
    public function testTheFileKeepsTheNewFailureOfAJobAndNotTheOld(string $install): void
    {
        $app = self::failing($this->app([
            'QUEUE_FAILED_DRIVER' => 'file',
        ]), 'Deliver::dispatch(1); Deliver::dispatch(2)');
        self::booting(
            $app,
            $install
            . self::FAILS_AGAIN
            . 'DB::listen(fn ($query) => str_starts_with($query->sql, \'insert into "jobs"\') && $failAgain())',
        );

        $this->assertRetries($app, 2);
        $this->assertSame(['Again'], $app->run('return array_column(app("queue.failer")->all(), "exception")'));
    }
}
