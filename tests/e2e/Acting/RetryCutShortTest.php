<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\App;

final class RetryCutShortTest extends RetryingTestCase
{
    public function testAJobThatAKilledRunPushedToRedisRunsOnce(): void
    {
        $app = $this->killedAtTheSecondOf(4);

        $this->assertRetries($app, 2, ['cut short has already pushed it']);
        $this->assertSame([1, 2, 3, 4], self::ran($app));
        $this->assertRetries($app, 0);
        $this->assertSame([[1, 2, 3, 4], 0], [self::ran($app), self::failedCount($app)]);
        // Each run leaves the mark of its last job.
        $this->assertSame(1, $app->run('return app("redis")->hlen("queen-monitor:retried:queues:default")'));
    }

    public function testIfThatJobFailsAgainItIsNotLost(): void
    {
        $app = $this->killedAtTheSecondOf(2);
        $app->work();

        $this->assertRetries($app, 2);
        $this->assertSame([[2, 1], 0], [self::ran($app), self::failedCount($app)]);
    }

    public function testAPushThatArrivedButWasNotAnsweredIsNotRepeated(): void
    {
        $app = self::booting(self::outage($this->appOn('redis'), 2), <<<'PHP'
            app('redis')->enableEvents();
            Event::listen(function (Illuminate\Redis\Events\CommandExecuted $event) {
                static $pushes = 0;
                $event->command === 'eval' && ++$pushes === 1 && throw new RuntimeException('read error on connection');
            })
            PHP);
        $this->assertRetries($app, 1, ['read error']);

        $this->assertRetries(self::booting($app, ''), 0, ['already pushed it']);
        $this->assertSame([1, 2], self::ran($app));
    }

    #[Group('release')]
    public function testAnErrorThatPhpredisDoesNotThrowLosesNoJob(): void
    {
        $app = self::outage($this->appOn('phpredis'), 2);
        $app->run('app("redis")->set("queues:default", "no list")');

        $this->assertRetries($app, 0, ['WRONGTYPE', 'WRONGTYPE']);
        $app->run('app("redis")->del("queues:default")');
        $this->assertRetries($app, 2);
        $this->assertSame([1, 2], self::ran($app));
    }

    /** After its push, and before its row's removal is committed. */
    private function killedAtTheSecondOf(int $jobs): App
    {
        $app = self::booting(self::outage($this->appOn('redis'), $jobs), <<<'PHP'
            Event::listen(function (Illuminate\Database\Events\TransactionCommitting $event) {
                static $seen = 0;
                ++$seen === 2 && posix_kill(getmypid(), SIGKILL);
            })
            PHP);
        $this->assertSame(137, $app->artisan('queen:retry', '--all', '--force')->exitCode);

        return self::booting($app, '');
    }
}
