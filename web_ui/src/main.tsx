import { render } from 'preact';
import './styles/index.css';

render(<h1>Tonewire</h1>, document.body);
