<?php

declare(strict_types=1);

namespace Tests\Bridge\Tags;

use Tests\Bridge\Support\InOneProcess;
use Tests\Tags\DispatchTestCase;

final class PayloadHookTest extends DispatchTestCase
{
    use InOneProcess;

    public function testAnotherPackagesTagsAreKeptWithoutRepeats(): void
    {
        $app = $this->app()->write('app/OtherProvider.php', <<<'PHP'
            <?php
            namespace App;
            class OtherProvider extends \Illuminate\Support\ServiceProvider {
                function boot() { \Illuminate\Support\Facades\Queue::createPayloadUsing(fn () => ['tags' => config('theirs')]); }
            }
            PHP)->write('bootstrap/providers.php', '<?php return [App\OtherProvider::class];');
        $tags = $this->evaluate(<<<'PHP'
            return array_map(function ($theirs) {
                config(['theirs' => $theirs]);
                return Queued::tagsOf(new TaggedJob(['a', '7', 'b']));
            }, [['tenant', 'a', 7, 'tenant'], range(101, 119), ['env' => 'live'], 'text']);
            PHP, $app);

        $this->assertSame([['tenant', 'a', 7, 'b'], [...range(101, 119), 'a'], ['env' => 'live'], 'text'], $tags);
    }

    public function testSyncAndStringJobsStillWork(): void
    {
        $app = $this->app();
        $result = $this->evaluate(<<<'PHP'
            class Noted extends Carrier { static $ran = false; function handle(): void { self::$ran = true; } }
            Queue::connection('sync')->push(new Noted(Customer::keyed(1)));
            $tags = array_map(function ($data) {
                Queue::push('Handler@fire', $data);
                return Queued::lastTags();
            }, ['', new \stdClass(), ['command' => Customer::keyed(1)]]);
            return [Noted::$ran, $tags];
            PHP, $app);

        $this->assertSame([true, [null, null, null]], $result);
        $this->assertSame('', $app->log());
    }
}
