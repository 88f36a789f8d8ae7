@php([$namespace, $shortName] = \QueenMonitor\Http\Dashboard\Format::splitClass($name))
<a class="class-name" href="{{ $address->to('jobs/class', ['name' => $name, 'queue' => $onQueue ?? null]) }}" title="{{ $name }}"><small>{{ $namespace }}</small>{{ $shortName }}</a>
