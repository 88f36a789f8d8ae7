<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use Tests\Acting\ActingTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Support\Testbed;

final class RetryTest extends ActingTestCase
{
    use InOneProcess;

    public function testItSaysHowManyMatchAndAsksFirst(): void
    {
        $app = self::failing($this->app(), 'Deliver::dispatch(1); Refund::dispatch(2); Deliver::dispatch(3)');

        foreach ([
            [[], '--all takes every one'],
            [['--force'], '--all takes every one'],
            [['--force', '--all', '--class='], '--class is empty'],
            [['--force', '--all', ' '], 'The id is empty'],
            [['--force', '--since=soon'], 'must be a time such as 2h'],
            [['--class=Deliver', '--no-interaction'], 'Retry 2 failed jobs? Add --force'],
            [['--class=Deliver'], 'Nothing was changed'],
            [['--all', '--force', '--per-second=fast'], 'must be a number of jobs a second'],
        ] as [$options, $refusal]) {
            $run = $app->artisan('queen:retry', ...$options);
            $this->assertSame(1, $run->exitCode, $run->text());
            $this->assertSays($run->text(), $refusal);
        }
        $this->assertSays(
            $app->artisan('queen:discard', '--class=Deliver', '--dry-run')->succeeded()->output(),
            '2 failed jobs match class "Deliver"',
            'Nothing was discarded',
        );
        $this->assertSays(
            $app->artisan('queen:retry', '--message=snow', '--force')->succeeded()->output(),
            'No failed job matches message "snow"',
        );
        $this->assertSame([3, []], [self::failedCount($app), $app->json('queen:audit')['actions']]);

        $app->answering("yes\n", 'queen:retry', '--class=Deliver')->succeeded();
        $this->assertSame(1, $app->json('queen:discard', '--all', '--force')['discarded']);
        $this->assertSame([[1, 3], 0], [self::ran($app), self::failedCount($app)]);
        $this->assertSame([true, true], self::found($app, 'manual_retry', '--outcome=processed'));
    }

    public function testItRaisesLaravelsEventAndItsOwnAndIsAudited(): void
    {
        $app = self::failing($this->app(), 'Deliver::dispatch(1, "No route to ada@example.com"); Deliver::dispatch(2)');
        $app->write('routes/console.php', <<<'PHP'
            <?php
            $note = fn ($line) => file_put_contents(storage_path('events'), "{$line}\n", FILE_APPEND);
            Event::listen(fn (Illuminate\Queue\Events\JobRetryRequested $event) => $note($event->payload()['displayName']));
            Event::listen(fn (QueenMonitor\Actions\Events\ActionTaken $event) => $note("{$event->action} {$event->count} {$event->state}"));
            PHP);
        $app->processEnv['SUDO_USER'] = 'operator';

        $app->json('queen:retry', '--message=no route', '--force');

        $this->assertSame("App\\Acting\\Deliver\nretry 1 done\n", $app->read('storage/events'));
        [$action] = $app->json('queen:audit')['actions'];
        $this->assertSame(['retry', 'message "no route"', 1, 1, 'done'], [
            $action['action'],
            $action['subject'],
            $action['matched'],
            $action['done'],
            $action['state'],
        ]);
        $this->assertStringStartsWith('operator on ', $action['by']);
        $this->assertEqualsWithDelta(time(), strtotime($action['started_at']), 60);
    }

    public function testAJobThatCannotBeRetriedIsListedStaysAndStopsNoOther(): void
    {
        $app = $this->app()->write(
            'app/Member.php',
            '<?php namespace App; class Member extends \Illuminate\Database\Eloquent\Model { public $timestamps = false; }',
        );
        self::failing($app, <<<'PHP'
            Schema::create('members', fn ($table) => $table->id());
            Deliver::dispatch(1, extra: App\Member::create());
            foreach (range(2, 7) as $number) Deliver::dispatch($number);
            Sealed::dispatch(8);
            Deliver::dispatch(9, extra: str_repeat('x', 200_000));
            PHP);
        $app->run(<<<'PHP'
            App\Member::truncate();
            $change = fn ($id, $column, $value) => DB::table('failed_jobs')->where('id', $id)->update([$column => $value]);
            $change(2, 'payload', DB::raw('substr(payload, 1, 400)'));
            $change(3, 'payload', DB::raw("replace(payload, 'Deliver', 'Removed')"));
            $change(4, 'payload', DB::raw("replace(payload, 'Carrier is down', hex(zeroblob(5100000)))"));
            $change(5, 'payload', "\xff\xfe");
            $change(6, 'connection', 'sync');
            $change(7, 'connection', 'renamed');
            PHP);

        $listed = array_reverse($app->json('queen:failed', '--arguments')['jobs']);
        $this->assertSame(
            ['Deliver', 'Deliver', 'Removed', 'Deliver', '(unknown)', 'Deliver', 'Deliver', 'Sealed', 'Deliver'],
            array_map(static fn($job) => str_replace('App\Acting\\', '', $job['class']), $listed),
        );
        $result = self::answer($app, 'queen:retry', '--all', '--force');

        $this->assertSame([9, 2, 7, false], [
            $result['matched'],
            $result['retried'],
            $result['skipped'],
            $result['complete'],
        ]);
        foreach ([
            'damaged',
            'App\Acting\Removed no longer exists',
            'over 10 MB',
            'damaged',
            'has no queue',
            'no connection [renamed]',
            'App\Member no longer exists',
        ] as $at => $reason) {
            $this->assertSays($result['skipped_jobs'][$at]['reason'], $reason);
        }
        $this->assertSame([[8, 9], 7], [self::ran($app), self::failedCount($app)]);
        $this->assertSame(7, $app->json('queen:discard', '--all', '--force')['discarded']);
    }

    public function testAStoreThatIsDownHoldsUpNoRecovery(): void
    {
        $app = self::outage($this->app(), 3)->env([
            'QUEEN_MONITOR_STORE' => 'redis',
            'REDIS_PORT' => Testbed::freePort(),
        ]);

        $this->assertCount(3, $app->json('queen:failed')['jobs']);
        $result = $app->json('queen:retry', '--all', '--force');

        $this->assertSame([3, null], [$result['retried'], $result['action_id']]);
        $this->assertSays($result['notes'][0], 'not in the audit list');
        $this->assertSays($app->log(), 'Queen Monitor: retry of 3 by');
    }
}
