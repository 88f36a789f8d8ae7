<?php

declare(strict_types=1);

namespace Tests\Bridge\Tags;

use Tests\Bridge\Support\InOneProcess;
use Tests\Tags\DispatchTestCase;

final class ModelTagsTest extends DispatchTestCase
{
    use InOneProcess;

    public function testModelsAreFoundWhereverAJobHoldsThem(): void
    {
        $tags = $this->evaluate(<<<'PHP'
            $job = new CarrierChild(Customer::keyed(1), collect([Invoice::keyed(4), 'text', [Invoice::keyed(5)]]), Invoice::keyed(2));
            $shared = Customer::keyed(3);
            $job->dynamic = &$shared;
            $job->again = Customer::keyed(1);
            $job->unsaved = new Customer();
            return [Queued::tagsOf($job), Queued::tagsOf(new Carrier('no model'))];
            PHP);

        $this->assertEqualsCanonicalizing(
            ['Customer:1', 'Invoice:2', 'Customer:3', 'Invoice:4', 'Invoice:5'],
            $tags[0],
        );
        $this->assertNull($tags[1]);
    }

    public function testAwkwardKeysAreMadeTextOrLeftOut(): void
    {
        $tags = $this->evaluate(<<<'PHP'
            class Tier extends Customer { public $incrementing = false; protected $casts = ['id' => Plan::class]; }
            class Token extends Customer { protected $keyType = 'string'; }
            class Ticket extends Token { function getKey() { return \Ramsey\Uuid\Uuid::fromString(parent::getKey()); } }
            class Pair extends Customer { function getKey() { return [1, 2]; } }
            class Broken extends Customer { function getKey() { throw new \Error(); } }
            // Only encryption lets a job with a binary key be queued.
            $job = new EncryptedCarrier([
                Token::keyed(str_repeat("\xfe", 16)), Token::keyed(str_repeat('é', 57)), new Pair(), new Broken(),
                Tier::keyed('gold'), Ticket::keyed('00000000-0000-4000-8000-000000000001'), Token::keyed('é'), Customer::keyed(1),
            ]);
            return [str_replace('App\\Tags\\', '', app(\QueenMonitor\Recording\Tags\Tagger::class)->tags($job)), Queued::tagsOf($job)];
            PHP);

        $this->assertSame(
            ['Tier:gold', 'Ticket:00000000-0000-4000-8000-000000000001', 'Token:é', 'Customer:1'],
            $tags[0],
        );
        $this->assertCount(4, $tags[1]);
    }

    public function testUuidAndUlidKeysAreReadWithoutPhp(): void
    {
        $found = $this->evaluate(<<<'PHP'
            class Order extends Customer { use \Illuminate\Database\Eloquent\Concerns\HasUuids; }
            class Parcel extends Customer { use \Illuminate\Database\Eloquent\Concerns\HasUlids; }
            return queen_monitor_find_tags([Order::keyed('0198c5a2-7b1e'), Parcel::keyed('01k3')]);
            PHP);

        $this->assertSame(['App\Tags\Order:0198c5a2-7b1e', 'App\Tags\Parcel:01k3'], $found);
    }

    public function testTenThousandModelsDoNotCrowdOutTheRest(): void
    {
        [$native, $asked, $calls] = $this->evaluate(<<<'PHP'
            class Asked extends Customer { static $calls = 0; function getKey() { self::$calls++; return parent::getKey(); } }
            $job = fn ($class) => new Carrier(collect(range(1, 10_000))->map($class::keyed(...)), [Invoice::keyed(2)], Invoice::keyed(1));
            return [Queued::tagsOf($job(Customer::class)), Queued::tagsOf($job(Asked::class)), Asked::$calls];
            PHP);

        foreach ([$native, $asked] as $tags) {
            $this->assertCount(20, $tags);
            $this->assertSame([], array_diff(['Invoice:1', 'Invoice:2'], $tags));
        }
        $this->assertLessThanOrEqual(60, $calls);
    }

    public function testLazyThingsStayUnreadAndALoopEnds(): void
    {
        $result = $this->evaluate(<<<'PHP'
            $reads = 0;
            $read = function () use (&$reads) { $reads++; };
            $loop = [Customer::keyed(1)];
            $loop[] = &$loop;
            $ghost = (new \ReflectionClass(Customer::class))->newLazyGhost($read);
            $found = queen_monitor_find_tags(new Carrier(new \Illuminate\Support\LazyCollection($read), $ghost, $loop));
            return [$found, $reads];
            PHP);

        $this->assertSame([['App\Tags\Customer:1'], 0], $result);
    }

    public function testNativeTagsEqualThoseOfReflectionAndGetKey(): void
    {
        $result = $this->evaluate(<<<'PHP'
            // Some keys are cast to a time, which must not move between the two readings.
            \Illuminate\Support\Carbon::setTestNow(now());
            $tagger = app(\QueenMonitor\Recording\Tags\Tagger::class);
            $result = ['differences' => [], 'native' => 0, 'asked' => 0];
            foreach ([1, 2, 3] as $seed) {
                $jobs = new RandomJobs($seed);
                for ($round = 0; $round < 1500; $round++) {
                    $job = $jobs->job();
                    foreach (queen_monitor_find_tags($job) as $found) {
                        $result[is_string($found) ? 'native' : 'asked']++;
                    }
                    [$ours, $expected] = [$tagger->tags($job), @Reference::tags($job)];
                    sort($ours);
                    sort($expected);
                    if ($ours !== $expected) {
                        $result['differences']["seed {$seed}, round {$round}"] = [$ours, $expected];
                    }
                }
            }
            return $result;
            PHP);

        $this->assertSame([], array_slice($result['differences'], 0, 3));
        // Both ways of getting a key must have had their share.
        $this->assertGreaterThan(300, min($result['native'], $result['asked']));
    }
}
