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

    public function testAClassThatIsKnownGetsTheSamePayloadAsAtItsFirstDispatch(): void
    {
        $payloads = $this->evaluate(<<<'PHP'
            #[\AllowDynamicProperties]
            class Known extends \App\Counting\Base { public $name = null; function displayName() { return $this->name ?? self::class; } }
            class Computed extends Customer { function getIdAttribute($id) { return "C-{$id}"; } }
            class Lettered extends Customer { public $incrementing = false; protected $keyType = 'string'; }
            $with = fn (array $properties) => tap(new Known(Customer::keyed(1)), function ($job) use ($properties) {
                array_walk($properties, fn ($value, $name) => $job->$name = $value);
            });
            $ways = [
                'plain' => fn () => Queue::push($with([])),
                'no models' => fn () => Queue::push(new Known(7)),
                'delayed' => fn () => Queue::later(3600, $with([])),
                'encrypted' => fn () => Queue::push($with(['shouldBeEncrypted' => true])),
                'after commit' => fn () => \DB::transaction(fn () => Queue::push($with(['afterCommit' => true]))),
                'chained' => fn () => Queue::push($with([])->chain([new Known()])),
                'batched' => fn () => Queue::push($with(['batchId' => '0198c5a2-7b1e-4000-8000-000000000001'])),
                'carrier' => fn () => Queue::push($with(['name' => Customer::class])),
                'accessor' => fn () => Queue::push(new Known(Computed::keyed(2))),
                'secret key' => fn () => Queue::push(new Known(Lettered::keyed('sk_live_Zq81LmXw4Tt0pR4sZq81LmXw'))),
                'test clock' => fn () => \Carbon\Carbon::withTestNow(now()->addHours(5), fn () => Queue::push($with([]))),
            ];
            $kinds = new \ReflectionProperty($hook = app(\QueenMonitor\Recording\PayloadHook::class), 'kinds');
            return array_map(fn ($way) => array_map(function ($isKnown) use ($way, $ways, $kinds, $hook) {
                $isKnown ? $ways['plain']() : $kinds->setValue($hook, []);
                $way();
                $payload = json_decode(\DB::table('jobs')->latest('id')->value('payload'), true);
                $ours = array_filter($payload, fn ($key) => preg_match('/^queen|^tags$|^left$/', $key), ARRAY_FILTER_USE_KEY);
                return ['queenDueAt' => isset($ours['queenDueAt']) ? round(($ours['queenDueAt'] / 1000 - time()) / 3600) : null] + $ours;
            }, [false, true]), $ways);
            PHP, $this->app());

        $this->assertEquals(array_column($payloads, 0), array_column($payloads, 1));
        $this->assertEquals(['queenDueAt' => 0, 'tags' => ['App\Tags\Customer:1']], $payloads['plain'][1]);
        $this->assertCount(count($payloads), array_unique(array_map(json_encode(...), array_column($payloads, 1))));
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
