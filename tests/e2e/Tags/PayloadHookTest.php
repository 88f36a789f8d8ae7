<?php

declare(strict_types=1);

namespace Tests\Tags;

use App\Tags\Customer;
use App\Tags\Invoice;

final class PayloadHookTest extends DispatchTestCase
{
    public function testBootingAgainDoesNotTagOrStampTwice(): void
    {
        $result = $this->evaluate(<<<'PHP'
            class Counted extends Carrier { static $calls = 0; function tags() { return [++self::$calls]; } }
            (require base_path('bootstrap/app.php'))->make(\Illuminate\Contracts\Console\Kernel::class)->bootstrap();
            $tags = Queued::tagsOf(new Counted());
            $hooks = (new \ReflectionProperty(\Illuminate\Queue\Queue::class, 'createPayloadCallbacks'))->getValue();
            return [$tags, Counted::$calls, count(preg_grep('/^QueenMonitor/', array_map(get_debug_type(...), $hooks)))];
            PHP);

        $this->assertSame([['1'], 1, 1], $result);
    }

    public function testJobsAreQueuedUntaggedWhenTagsAreOffOrTheExtensionIsMissing(): void
    {
        $withoutExtension = $this->app();
        $withoutExtension->processEnv = ['PHP_INI_SCAN_DIR' => ''];

        foreach ([$this->app(['QUEEN_TAGS' => 'false']), $withoutExtension] as $app) {
            $this->assertNull($this->evaluate('return Queued::tagsOf(new Carrier(Customer::keyed(1)));', $app));
        }
    }

    public function testHorizonsDriverGetsOnlyTheTagsThatItWouldMiss(): void
    {
        $app = $this->app()->write('horizon.php', <<<'PHP'
            <?php
            namespace Laravel\Horizon;
            class RedisQueue extends \Illuminate\Queue\NullQueue {
                function push($job, $data = '', $queue = null) { return json_decode($this->createPayload($job, $queue), true); }
            }
            PHP);
        $tags = $this->evaluate(<<<'PHP'
            require base_path('horizon.php');
            config(['queue.connections.horizon.driver' => 'horizon']);
            Queue::extend('horizon', fn () => new class { function connect() { return new \Laravel\Horizon\RedisQueue(); } });
            class Due extends \Illuminate\Notifications\Notification { function __construct(public Customer $customer) {} }
            $invoice = Invoice::keyed(4);
            $onHorizon = array_map(fn ($job) => Queue::connection('horizon')->push($job)['tags'] ?? null, [
                new TaggedJob(['a']),
                static function () use ($invoice) {},
                new \Illuminate\Notifications\SendQueuedNotifications(collect([Customer::keyed(1), Customer::keyed(2)]), new Due(Customer::keyed(1))),
            ]);
            return [...$onHorizon, Queued::tagsOf(new TaggedJob(['a']))];
            PHP, $app);

        $this->assertSame([null, [Invoice::class . ':4'], [Customer::class . ':2'], ['a']], $tags);
    }
}
